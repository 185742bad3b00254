import assert from 'node:assert/strict';
import { selfSigned } from '../../support/certificate.ts';
import { makeProject, startRunner } from '../../support/cli.ts';
import { closeAll, serve } from '../../support/http.ts';

describe('TLS', () => {
  let files;
  before(() => {
    const pairs = ['server', 'client', 'stranger'].map((name) => [name, selfSigned('IP:127.0.0.1')]);
    files = Object.fromEntries(
      pairs.flatMap(([name, { cert, key }]) => [
        [`${name}.crt`, cert],
        [`${name}.key`, key],
      ]),
    );
  });
  afterEach(closeAll);

  const server = (tls) =>
    serve(
      `connectors:\n  api: { type: listener, tls: { ${tls} } }\nflows:\n  a: { trigger: { http: { path: / } } }`,
      files,
    );

  async function call({ url }, tls) {
    const flows = `
connectors:
  bank: { type: http, url: "${url}", tls: { ${tls} } }
flows:
  relay:
    trigger: { http: { path: / } }
    steps: [{ http: { connector: bank } }]
    response: { body: ok, error: { body: "\${error.kind} \${error.detail}" } }
`;
    return (await (await serve(flows, files)).send('/')).text;
  }

  it("checks the server's certificate unless told not to", async () => {
    const bank = await server('cert: server.crt, key: server.key');
    assert.match(bank.url, /^https:/);
    assert.equal(await call(bank, `ca: ${JSON.stringify(files['server.crt'])}`), 'ok');
    assert.equal(await call(bank, 'verify: false'), 'ok');
    for (const tls of ['', 'ca: stranger.crt']) assert.match(await call(bank, tls), /^connection .*certificate/);
  });

  it('with `ca` on a listener, lets in only the right client certificate', async () => {
    const bank = await server('cert: server.crt, key: server.key, ca: client.crt');
    assert.equal(await call(bank, 'ca: server.crt, cert: client.crt, key: client.key'), 'ok');
    assert.match(await call(bank, 'ca: server.crt, cert: stranger.crt, key: stranger.key'), /^connection /);
    assert.match(await call(bank, 'ca: server.crt'), /^connection /);
  });

  it('works in the built command, whose undici is trimmed', async () => {
    const bank = await server('cert: server.crt, key: server.key');
    const flows = `
connectors:
  bank: { type: http, url: "${bank.url}", tls: { ca: server.crt } }
flows:
  relay: { trigger: { http: { path: / } }, steps: [{ http: { connector: bank } }] }
`;
    const runner = await startRunner(makeProject({ ...files, 'millrace.yaml': 'name: a', 'a.flow.yaml': flows }));
    assert.equal((await fetch(runner.url)).status, 204);
    assert.equal((await runner.stop()).stderr, '');
  });

  it('names a bad setting at the start', async () => {
    await assert.rejects(server('cert: none.crt, key: server.key'), /`tls.cert`.*ENOENT: none.crt/);
    await assert.rejects(server('cert: server.crt, key: client.key'), /`key` belongs to `cert`/);
  });
});
