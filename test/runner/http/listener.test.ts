import assert from 'node:assert/strict';
import { once } from 'node:events';
import { gunzipSync, gzipSync } from 'node:zlib';
import { backEnd, begin, closeAll, errorOf, serve } from '../../support/http.ts';
import { freePort } from '../../support/processes.ts';
import { writeFiles } from '../../support/temporary.ts';

const flows = `
connectors:
  api: { type: listener, path: /v1/, maxBodySize: 1KB, cors: https://shop.example }
flows:
  item:
    trigger:
      http: { method: GET, path: "items/{id}" }
    response:
      headers:
        X-Id: \${id}
      body:
        id: \${id}
        query: \${request.query}
        tag: \${request.headers["X-Tag"]}
  newest:
    trigger:
      http: { method: GET, path: /items/newest }
    response: { body: newest }
  cancel:
    trigger:
      http: { method: POST, path: "/orders/{id}:cancel" }
    response:
      body: \${id}
  files:
    trigger:
      http: { method: ANY, path: "/files/{rest*}" }
    response:
      body: \${request.method} \${rest}
  echo:
    trigger:
      http: { method: POST, path: /echo }
    response:
      body: \${request.body}
  mirror:
    trigger:
      http: { method: POST, path: /mirror }
    response:
      body: \${request.bytes}
  order:
    trigger:
      http: { method: POST, path: /order }
    params: { id: text }
  lines:
    trigger:
      http: { method: POST, path: /lines }
    steps:
      - split:
          over: \${request.body.order.line}
          collect: \${item.sku}
    response:
      body: \${last.results}
`;

describe('a listener', () => {
  let api;
  before(async () => (api = await serve(flows)));
  after(closeAll);
  const text = async (...args) => (await api.send(...args)).text;
  const error = async (...args) => errorOf(await api.send(...args));

  it('matches first and decodes once', async () => {
    const answer = await text('/v1/items/A%2FB%20C%2541?store=007&a=1&a=2', { headers: { 'x-tag': 't' } });
    assert.equal(answer, '{"id":"A/B C%41","query":{"store":"007","a":["1","2"]},"tag":"t"}');
    assert.equal(await text('/v1/items/newest/'), 'newest');
    assert.equal(await text('/v1/orders/7:cancel', { method: 'POST' }), '7');
    assert.equal(await text('/v1/files/a/%C3%A9.pdf', { method: 'PROPFIND' }), 'PROPFIND a/é.pdf');
    assert.equal(JSON.parse(await text(`/v1/items/${'x'.repeat(500)}`)).id.length, 500);
    assert.match(await error('/v1/items/%zz'), /^400 INVALID_REQUEST/);
    assert.match(await error('/v1/items/1?a=caf%E9'), /^400 .*query/);
  });

  it('answers HEAD as GET, and says what it does not serve', async () => {
    const head = await api.send('/v1/items/newest', { method: 'HEAD' });
    assert.deepEqual([head.status, head.headers['content-length'], head.text], [200, '6', '']);
    assert.match(await error('/items/1'), /^404 NOT_FOUND/);
    const wrong = await api.send('/v1/items/1', { method: 'DELETE' });
    assert.deepEqual([wrong.status, wrong.headers.allow], [405, 'GET, HEAD']);
  });

  it("lets no one's text add a header or break the response", async () => {
    const forged = await api.send('/v1/items/a%0D%0AX-Evil:%201');
    assert.deepEqual([forged.status, forged.headers['x-evil']], [500, undefined]);
    const { headers } = await api.send('/v1/items/%E2%82%AC');
    assert.equal(Buffer.from(headers['x-id'], 'latin1').toString(), '€');
  });

  it('keeps digits and text as they came', async () => {
    const body = '{"id":9007199254740993,"price":10.50,"sku":"007","at":"2024-03-15T10:00:00.000Z"}';
    assert.equal(await text('/v1/echo', { body, type: 'application/json' }), body);
    const pdf = await api.send('/v1/mirror', { body: Buffer.from([0xff, 0]), type: 'application/pdf' });
    assert.deepEqual([pdf.headers['content-type'], [...pdf.data]], ['application/pdf', [0xff, 0]]);
  });

  it('splits none, one and many XML elements alike', async () => {
    for (const count of [0, 1, 2]) {
      const body = `<order>${'<line><sku>007</sku></line>'.repeat(count)}</order>`;
      assert.deepEqual(JSON.parse(await text('/v1/lines', { body, type: 'text/xml' })), Array(count).fill('007'));
    }
  });

  it('inflates under the cap, then decodes', async () => {
    const gzipped = (data) => ({ body: gzipSync(data), headers: { 'content-encoding': 'gzip' } });
    assert.equal(await text('/v1/echo', { ...gzipped(Buffer.from([0xe9])), type: 'text/plain; charset=latin1' }), 'é');
    assert.match(await error('/v1/echo', gzipped(Buffer.alloc(500_000))), /^413 .*inflated.*1024 bytes/);
    assert.match(await error('/v1/echo', { ...gzipped(''), body: 'plain' }), /^400 .*not valid gzip/);
  });

  it("keeps a multipart body's names, order and bytes", async () => {
    const form = new FormData();
    form.append('z', new File([Uint8Array.of(0xff, 13, 10)], 'é.pdf', { type: 'application/pdf' }));
    form.append('note', 'Zoë');
    form.append('a', new File([Uint8Array.of(0)], 'b.bin'));
    assert.deepEqual(Object.entries(await (await fetch(`${api.url}/v1/echo`, { method: 'POST', body: form })).json()), [
      ['z', { fileName: 'é.pdf', contentType: 'application/pdf', bytes: '/w0K' }],
      ['note', 'Zoë'],
      ['a', { fileName: 'b.bin', contentType: 'application/octet-stream', bytes: 'AA==' }],
    ]);
  });

  it('names the cause of a body that cannot be read', async () => {
    const body = '{"id":"A1"}';
    assert.match(await error('/v1/order', { body }), /^400 .*id is required\. The body has no content type/);
    assert.match(await error('/v1/order', { body, type: 'text/plain' }), /was sent as text\/plain/);
    assert.match(await error('/v1/order', { body, type: 'application/x-www-form-urlencoded' }), /looks like JSON/);
    assert.match(await error('/v1/order', { body: '{\nbad', type: 'application/json' }), /line 2, column 1/);
    assert.match(await error('/v1/echo', { body: '['.repeat(600), type: 'application/json' }), /^400 .*nested/);
    const entity = '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>';
    assert.match(await error('/v1/echo', { body: entity, type: 'text/xml' }), /^400 .*entity/);
  });

  it('refuses a large body without waiting for it', async () => {
    for (const headers of [{ 'content-length': 1e9 }, { 'content-length': 1e9, expect: '100-continue' }, {}]) {
      const { request, received } = begin(api.url, '/v1/echo', { headers });
      request.on('continue', () => assert.fail('It asked for the body.'));
      request.write(Buffer.alloc(headers.expect ? 0 : 2000));
      assert.match(errorOf(await received), /^413 /);
      request.destroy();
    }
  });

  it('invites a body that asks first', async () => {
    const { request, received } = begin(api.url, '/v1/mirror', { headers: { expect: '100-continue' } });
    await once(request, 'continue');
    request.end('late');
    assert.equal((await received).text, 'late');
  });

  it('keeps other hosts and web pages out', async () => {
    const status = async (headers) => (await api.send('/v1/items/1', { headers })).status;
    assert.equal(await status({ host: 'localhost:1' }), 200);
    assert.equal(await status({ origin: api.url }), 200);
    assert.equal(await status({ host: '127.0.0.1.example' }), 403);
    assert.equal(await status({ origin: 'https://other.example' }), 403);
    assert.equal(await status({ origin: 'null' }), 403);
    assert.equal(await status({ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' }), 403);
  });

  it('lets in the origins that `cors` lists', async () => {
    const origin = 'https://shop.example';
    const asked = { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': 'x-tag' };
    const { status, headers } = await api.send('/v1/echo', { method: 'OPTIONS', headers: asked });
    assert.deepEqual([status, headers['access-control-allow-headers']], [204, 'x-tag']);
    const missing = await api.send('/none', { headers: { origin } });
    assert.deepEqual([missing.headers['access-control-allow-origin'], missing.headers.vary], [origin, 'Origin']);
  });
});

describe("a listener's life", () => {
  afterEach(closeAll);
  const answering = (body, steps = '[]') =>
    `flows:\n  a:\n    trigger: { http: { path: /a } }\n    steps: ${steps}\n    response: { body: ${body} }\n`;

  it('says which port is in use', async () => {
    const port = Number(new URL((await backEnd()).url).port);
    await assert.rejects(
      serve(answering('x'), {}, { port }),
      new RegExp(`port ${port} on 127.0.0.1 is in use.*--port`),
    );
  });

  it('answers 503 for a faulty flow', async () => {
    const faulty = '  b:\n    trigger: { http: { path: /b } }\n    steps: [{ lgo: x }]\n';
    const { send } = await serve(answering('fine') + faulty, {}, { proceed: true });
    assert.deepEqual([(await send('/a')).status, (await send('/b')).status], [200, 503]);
  });

  it('swaps routes on a reload with no gap, and finishes a request on its own version', async () => {
    const { send, url, runner, folder } = await serve(answering('old'));
    const slow = begin(url, '/a', { headers: { expect: '100-continue' } });
    await once(slow.request, 'continue');
    writeFiles(folder, { 'test.flow.yaml': answering('new') });
    const reloaded = runner.reload();
    for (let text; text !== 'new';) assert.match((text = (await send('/a')).text), /^(old|new)$/);
    assert.deepEqual(await reloaded, [url]);
    slow.request.end('x');
    assert.equal((await slow.received).text, 'old');
  });

  it('takes its port over when a reload changes its settings', async () => {
    const { send, runner, folder } = await serve(answering('old'), {}, { port: await freePort() });
    writeFiles(folder, { 'millrace.yaml': 'connectors: { api: { type: listener, path: /v2 } }' });
    await runner.reload();
    assert.deepEqual([(await send('/a')).status, (await send('/v2/a')).status], [404, 200]);
  });

  it('compresses a call and a response that say so', async () => {
    const bank = await backEnd();
    const gzip = 'headers: { Content-Encoding: gzip }';
    const { send } = await serve(answering(`out, ${gzip}`, `[{ http: { url: "${bank.url}", body: on, ${gzip} } }]`));
    const { data } = await send('/a');
    assert.deepEqual(
      [data, bank.calls[0].data].map((each) => String(gunzipSync(each))),
      ['out', 'on'],
    );
  });

  it('frees the port at a stop, and still answers what is under way', async () => {
    const arrived = Promise.withResolvers();
    const bank = await backEnd((_, response) => arrived.resolve(response));
    const { send, runner } = await serve(answering('done', `[{ http: { url: "${bank.url}" } }]`));
    const underWay = send('/a');
    const held = await arrived.promise;
    const stopped = runner.stop(true);
    await assert.rejects(send('/a'), /ECONNREFUSED|ECONNRESET/);
    held.end();
    assert.equal((await underWay).text, 'done');
    await stopped;
  });
});
