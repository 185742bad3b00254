import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { runCli } from '../../support/cli.ts';
import { closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { projectOn } from '../../support/messaging/project.ts';
import { startPubsub } from '../../support/messaging/pubsub.ts';
import { queueCommandContract } from '../../support/messaging/queue-command.ts';
import { accepting, serveOn } from '../../support/messaging/server-contract.ts';
import { sendAll, serviceContract } from '../../support/messaging/service-contract.ts';
import { collect, json, valueIn } from '../../support/messaging/transport.ts';
import { freePort } from '../../support/processes.ts';

const [denied, unavailable, unauthenticated] = [7, 14, 16];

/** Stands between the runner and the fake. `statusOf` gives the gRPC status that fails a call, or nothing. */
async function meddling(settings, statusOf: (method: string) => number | undefined) {
  const fake = connect(settings.url).on('error', () => {});
  fake.unref();
  const server = createServer().on('stream', (near, headers) => {
    near.on('error', () => {});
    const code = statusOf(headers[':path'].split('/').at(-1));
    const head = { 'content-type': 'application/grpc' };
    if (code) return near.respond({ ...head, 'grpc-status': code, 'grpc-message': 'No.' }, { endStream: true });
    const far = near.pipe(fake.request(headers)).on('error', () => {});
    let trailers;
    far.on('response', (first) => (trailers = first)).on('trailers', (last) => (trailers = last));
    near.respond(head, { waitForTrailers: true });
    far.pipe(near).on('wantTrailers', () => near.sendTrailers({ 'grpc-status': trailers['grpc-status'] }));
  });
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  return { ...settings, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

describe("delivery on Pub/Sub, as Google's fake emulates it", () => {
  let pubsub;
  before(async function () {
    // The first run compiles the fake.
    this.timeout(300_000);
    pubsub = await startPubsub();
  });
  after(() => pubsub?.stop());
  afterEach(closeAll);

  deliveryContract(() => pubsub, { lacks: ['topics', 'replies', 'order', 'count'], messages: 200 });
  queueCommandContract(() => pubsub, { lacks: ['order', 'count'] });
  serviceContract(() => pubsub, { largest: 10_000_000, hasLeases: true });

  it('gives each subscription every message, and redelivers to one alone', async () => {
    const reader = (name: string, failures: number) => `
  ${name}:
    trigger:
      queue: { name: news, options: subscription=${name}, redelivery: { count: 1, delay: 50ms } }
    steps:
      - when: request.attempt <= ${failures}
        stop: { error: NOT_YET }
      - publish: { queue: news.out, body: [${name}, '\${request.attempt}'] }`;
    await pubsub.subscribe('news', 'outsider');
    await serveOn(pubsub.settings, `flows:${reader('steady', 0)}`);
    await serveOn(pubsub.settings, `flows:${reader('flaky', 1)}`);
    await sendAll(pubsub.settings, 'news', Array(6).fill({}));
    assert.deepEqual((await collect(pubsub, 'news.out', 12)).map(valueIn).sort(), [
      ...Array(6).fill(['flaky', 2]),
      ...Array(6).fill(['steady', 1]),
    ]);
    assert.equal((await pubsub.drain('news', 'outsider')).length, 6);
  });

  it('publishes at most 1,000 messages of one key in a request, and again after a passing fault', async () => {
    let publishes = 0;
    const settings = await meddling(pubsub.settings, (method) =>
      method === 'Publish' && publishes++ === 0 ? unavailable : undefined,
    );
    await sendAll(settings, 'many', [...Array(1001).fill({ key: 'a' }), { key: 'b' }]);
    assert.deepEqual([publishes, (await pubsub.drain('many')).length], [4, 1002]);
  });

  it('works for an account that may only publish and subscribe to what is there', async () => {
    const allowed = /^(?:Publish|Pull|Acknowledge|ModifyAckDeadline)$/;
    const settings = await meddling(pubsub.settings, (method) => (allowed.test(method) ? undefined : denied));
    await pubsub.subscribe('narrow.out');
    await pubsub.put('narrow.in', [json(1)]);
    await serveOn(
      settings,
      'flows:\n  a: { trigger: { queue: { name: narrow.in } }, steps: [publish: { queue: narrow.out }] }',
    );
    assert.deepEqual((await collect(pubsub, 'narrow.out', 1)).map(valueIn), [1]);
  });

  it('stops the start on credentials that are refused, missing or malformed', async () => {
    const flows = accepting('{ queue: any }');
    await assert.rejects(
      serveOn(await meddling(pubsub.settings, () => unauthenticated), flows),
      /Connector broker cannot use Pub\/Sub at 127\.0\.0\.1:\d+: it refused the credentials/,
    );
    const secure = { ...pubsub.settings, url: `https://127.0.0.1:${await freePort()}` };
    const keyed = { ...secure, keyFile: 'key.json' };
    await assert.rejects(serveOn(keyed, flows), /The `keyFile` of the connector `broker` cannot be read \(ENOENT\)/);
    await assert.rejects(serveOn(keyed, flows, { 'key.json': '{"a"' }), /is not the JSON key of a service account/);
    await assert.rejects(serveOn({ ...keyed, url: pubsub.settings.url }, flows), /would not use its `keyFile`/);

    const project = projectOn({ settings: secure }, flows);
    const env = { GOOGLE_APPLICATION_CREDENTIALS: `${project}/absent.json` };
    const { code, stderr } = await runCli(['run', project, '--env', 'real', '--port', '0'], { env });
    assert.notEqual(code, 0);
    assert.match(stderr, /^[^\n]*Connector broker cannot use Pub\/Sub at .*: it has no credentials .*absent\.json/);
  });
});
