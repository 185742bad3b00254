import assert from 'node:assert/strict';
import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { backEnd, closeAll, errorOf, serve } from '../../support/http.ts';
import { freePort } from '../../support/processes.ts';

/** A flow with one step, which answers with the step's result or with the failure. `v` is the request's body. */
async function calling(url, step, connector = '') {
  const api = await serve(`
connectors:
  bank: { type: http, url: "${url}", ${connector} }
flows:
  relay:
    trigger: { http: { path: / } }
    set: { v: "\${request.body}" }
    steps:
      - { id: a, ${step} }
    response:
      body: { status: "\${a.status}", body: "\${a.body}" }
      error: { body: "\${error}" }
`);
  return async (json = null) => JSON.parse((await api.send('/', { json })).text);
}

const get = 'http: { connector: bank }';
const post = 'http: { connector: bank, body: "${v}" }';
const replying = (status, type, body, headers = {}) =>
  backEnd((_, response) => void response.writeHead(status, { 'content-type': type, ...headers }).end(body));

describe('an http step', () => {
  afterEach(closeAll);

  it('encodes a path and a query once', async () => {
    const bank = await backEnd();
    const step = 'http: { connector: bank, path: "/é ä/${v}?x=${v}", query: { a: ["${v}", 10.50], none: null } }';
    await (
      await calling(`${bank.url}/v2/?key=1`, step)
    )('A/B C%41?&#');
    const v = 'A%2FB%20C%2541%3F%26%23';
    assert.equal(bank.calls[0].url, `/v2/%C3%A9%20%C3%A4/${v}?key=1&x=${v}&a=${v}&a=10.50`);
    assert.equal(bank.calls[0].method, 'GET');
  });

  it('lets no text climb a path, add a header or leave the origin', async () => {
    const [bank, other] = [await backEnd(), await backEnd()];
    const run = await calling(bank.url, 'http: { connector: bank, path: "/a/${v}/b", headers: { X-A: "${v}" } }');
    for (const text of ['..', '.', 'a\r\nX-B: 1']) assert.equal((await run(text)).code, 'INTERNAL_ERROR');
    await run('../..');
    const follow = await calling(bank.url, 'http: { connector: bank, url: "${v}" }');
    for (const text of [other.url, other.url.slice('http:'.length), '/a/%2e%2E/b', 'file:///a']) {
      assert.equal((await follow(text)).code, 'INTERNAL_ERROR');
    }
    await follow(`${bank.url}/next?page=2`);
    assert.deepEqual(
      bank.calls.map(({ url }) => url),
      ['/a/..%2F../b', '/next?page=2'],
    );
    assert.equal(other.calls.length, 0);
  });

  it('calls a URL with no connector, encoding all but its start', async () => {
    const bank = await backEnd(() => [1]);
    const run = await calling(bank.url, 'http: { url: "${v.base}/${v.id}", method: DELETE }');
    assert.deepEqual(await run({ base: bank.url.replace('//', '//me:p%40ss@'), id: 'a/b' }), {
      status: 200,
      body: [1],
    });
    const [{ method, url, headers }] = bank.calls;
    assert.deepEqual([method, url, headers.authorization], ['DELETE', '/a%2Fb', `Basic ${btoa('me:p@ss')}`]);
  });

  it("adds the connector's headers, and escapes for its content type", async () => {
    const bank = await backEnd();
    const step = 'http: { connector: bank, headers: { x-b: own, X-C: null, Content-Length: 1 }, body: "<a>${v}</a>" }';
    await (
      await calling(bank.url, step, 'headers: { X-A: 1, X-B: 2, X-C: 3, Content-Type: text/xml }')
    )('R&D');
    const [{ headers, text }] = bank.calls;
    assert.deepEqual([headers['x-a'], headers['x-b'], headers['x-c']], ['1', 'own', undefined]);
    assert.deepEqual([headers['content-type'], text], ['text/xml', '<a>R&amp;D</a>']);
  });

  it('sends the same request again after a 500 with a body', async () => {
    const bank = await backEnd((_, response) => {
      response.statusCode = bank.calls.length === 1 ? 500 : 200;
      return { busy: true };
    });
    const run = await calling(bank.url, `${post}, handlers: [{ status: 5xx, retry: { count: 1 } }]`);
    assert.equal((await run({ id: 1 })).status, 200);
    assert.deepEqual(
      bank.calls.map(({ text }) => text),
      ['{"id":1}', '{"id":1}'],
    );
  });

  it('fails on a status even if the body does not parse, unless it is accepted', async () => {
    const { url } = await replying(404, 'application/json', '<html>');
    const error = await (await calling(url, get))();
    assert.deepEqual([error.kind, error.detail], ['status', `GET ${url}/ answered 404: <html>`]);
    assert.deepEqual(await (await calling(url, 'http: { connector: bank, accept: 4xx }'))(), {
      status: 404,
      body: '<html>',
    });
    const garbled = await (await calling((await replying(200, 'application/json', '{')).url, get))();
    assert.match(`${garbled.code} ${garbled.detail}`, /^DOWNSTREAM_ERROR .*cannot be read.*line 1/);
  });

  it('inflates an answer, and caps it before and after', async () => {
    const answer = async (body, headers) =>
      (await calling((await replying(200, 'text/plain', body, headers)).url, get, 'maxBodySize: 1KB'))();
    assert.equal((await answer(gzipSync('é'), { 'content-encoding': 'gzip' })).body, 'é');
    assert.match((await answer(gzipSync(Buffer.alloc(1e5)), { 'content-encoding': 'gzip' })).detail, /larger than/);
    assert.match((await answer(Buffer.alloc(1e5))).detail, /larger than/);
  });

  it('sends a SOAP action in either version, and fails on a fault with any status', async () => {
    const fault = '<s:Fault><faultcode>s:Client</faultcode><faultstring>No funds</faultstring></s:Fault>';
    const envelope = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>${fault}</s:Body></s:Envelope>`;
    const bank = await replying(200, 'text/xml', envelope);
    for (const type of ['', 'contentType: application/soap+xml']) {
      const http = `http: { connector: bank, soapAction: "urn:pay", body: { Envelope: { Body: { pay: 1 } } }, ${type} }`;
      const error = await (await calling(bank.url, `${http}, handlers: [{ status: 200, stop: success }]`))();
      assert.match(`${error.kind} ${error.detail}`, /^status .*SOAP fault s:Client: No funds/);
    }
    assert.deepEqual(
      bank.calls.map(({ headers }) => [headers['content-type'], headers.soapaction]),
      [
        ['text/xml; charset=utf-8', '"urn:pay"'],
        ['application/soap+xml; action="urn:pay"', undefined],
      ],
    );
  });

  it('says whether anything was sent', async () => {
    const refused = await (await calling(`http://127.0.0.1:${await freePort()}`, post))(1);
    assert.deepEqual([refused.kind, refused.sent], ['connection', false]);
    assert.doesNotMatch(refused.message, /127/);
    const bank = await backEnd((_, response) => void response.destroy());
    const dropped = await (await calling(bank.url, get))();
    assert.deepEqual([dropped.kind, dropped.sent, bank.calls.length], ['connection', true, 1]);
  });

  it('repeats a GET, but never a POST, when a kept connection turns out to be closed', async () => {
    for (const [step, calls, kind] of [
      [get, 3, undefined],
      [post, 2, 'connection'],
    ]) {
      const bank = await backEnd((_, response) => (bank.calls.length === 2 ? void response.destroy() : {}));
      const run = await calling(bank.url, step);
      await run(1);
      assert.deepEqual([(await run(1)).kind, bank.calls.length], [kind, calls]);
    }
  });

  it('aborts a call that times out, and never sends one that timed out in the queue', async () => {
    const arrived = Promise.withResolvers();
    const bank = await backEnd(({ text }, response) => (text === '1500' ? arrived.resolve(response) : {}));
    const run = await calling(bank.url, `${post}, timeout: "\${v}"`, 'maxConnections: 1');
    const first = run(1500);
    const closed = once(await arrived.promise, 'close');
    const queued = await run(1);
    assert.deepEqual(
      [queued.code, queued.sent, (await first).code, (await first).sent],
      ['TIMEOUT', false, 'TIMEOUT', true],
    );
    await closed;
    await run(30_000);
    assert.deepEqual(
      bank.calls.map(({ text }) => text),
      ['1500', '30000'],
    );
  });

  it('refuses a URL that is not HTTP at the start', async () => {
    await assert.rejects(calling("${'bank.example:443'}", get), /http:\/\//);
  });

  it('tells the caller nothing of the back end', async () => {
    const { url } = await replying(500, 'text/plain', 'ORA-00942');
    const { send, log } = await serve(
      `flows:\n  a:\n    trigger: { http: { path: / } }\n    steps: [{ http: { url: "${url}" } }]`,
    );
    assert.equal(errorOf(await send('/')), '502 DOWNSTREAM_ERROR A system that this request needs has failed.');
    assert.match(log.join(), /ORA-00942/);
  });
});
