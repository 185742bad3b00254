import assert from 'node:assert/strict';
import { SignJWT } from 'jose';
import { backEnd, closeAll, serve } from '../../support/http.ts';
import { temporaryFolder } from '../../support/temporary.ts';

const paying = ({ url }, auth = 'none', data = temporaryFolder()) =>
  serve(
    `
auth:
  signed: { type: jwt, key: s3cret }
flows:
  pay:
    trigger:
      http: { path: /, auth: ${auth}, dedupe: { key: "\${request.body.id}" } }
    steps: [{ http: { url: "${url}" } }]
    response: { status: 201, headers: { X-Call: "\${last.body}" }, body: { call: "\${last.body}" } }
`,
    {},
    { data },
  );

describe('dedupe on an HTTP trigger', () => {
  afterEach(closeAll);
  const json = { id: 'A1' };

  it('runs twins once, and replays the response after a restart', async () => {
    const bank = await backEnd(() => bank.calls.length);
    const data = temporaryFolder();
    const first = await paying(bank, 'none', data);
    const answers = await Promise.all([1, 2, 3].map(() => first.send('/', { json })));
    await first.runner.stop(true);
    const { send } = await paying(bank, 'none', data);
    for (const { status, headers, text } of [...answers, await send('/', { json })]) {
      assert.deepEqual(
        [status, headers['x-call'], headers['content-type'], text],
        [201, '1', 'application/json', '{"call":1}'],
      );
    }
    assert.equal((await send('/', { json: { id: 'A2' } })).text, '{"call":2}');
    assert.equal((await send('/', { json: {} })).status, 400);
  });

  it('runs again after a failure', async () => {
    const bank = await backEnd((_, response) => ((response.statusCode = bank.calls.length === 1 ? 500 : 200), 1));
    const { send } = await paying(bank);
    assert.deepEqual([(await send('/', { json })).status, (await send('/', { json })).status], [502, 201]);
  });

  it("keeps each user's keys apart", async () => {
    const bank = await backEnd(() => bank.calls.length);
    const { send } = await paying(bank, 'signed');
    const calls = [];
    for (const sub of ['ann', 'bob', 'ann']) {
      const token = await new SignJWT({ sub }).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from('s3cret'));
      calls.push((await send('/', { json, headers: { authorization: `Bearer ${token}` } })).headers['x-call']);
    }
    assert.deepEqual(calls, ['1', '2', '1']);
  });
});
