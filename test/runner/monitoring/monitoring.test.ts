import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { makeProject, startRunner } from '../../support/cli.ts';
import { freePort } from '../../support/processes.ts';

const flows = `
flows:
  accept:
    trigger: { http: { method: POST, path: /orders } }
    params: { card: { type: text, secret: true } }
    steps:
      - publish: { queue: orders }
  forward:
    trigger: { queue: { name: orders, redelivery: { count: 0 } } }
    steps:
      - id: notify
        http: { url: "\${env.BACK_END}/notify/\${request.body.card}" }
`;

const order = { method: 'POST', body: '{"card":"4111"}', headers: { 'content-type': 'application/json' } };

describe('monitoring', () => {
  let server;
  let received;
  let env;
  let runner;

  // It stands in for both the back end, which fails, and the collector.
  beforeEach(async () => {
    received = [];
    server = createServer(async (request, response) => {
      received.push({ url: request.url, headers: request.headers, body: await text(request) });
      response.writeHead(request.url === '/v1/traces' ? 200 : 500).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    env = { BACK_END: `http://127.0.0.1:${server.address().port}` };
  });

  afterEach(async () => {
    await runner.kill();
    server.close();
  });

  async function monitored(files) {
    runner = await startRunner(makeProject(files), { env, args: ['--monitor', '0'] });
    const [url] = (await runner.waitForLine('Monitoring')).match(/http:\/\/127\.0\.0\.1:\d+/);
    return (path) => fetch(url + path);
  }

  it('serves health, readiness and metrics on loopback', async () => {
    const get = await monitored({ 'a.flow.yaml': flows });
    assert.deepEqual([(await get('/health')).status, (await get('/ready')).status], [200, 200]);
    await fetch(`${runner.url}/orders`, order);
    await runner.waitForLine('orders.dlq');
    const metrics = await (await get('/metrics')).text();
    for (const line of [
      'millrace_runs_total{flow="accept",outcome="success"} 1',
      'millrace_runs_in_flight{flow="accept"} 0',
      'millrace_run_duration_seconds_count{flow="forward"} 1',
      'millrace_step_failures_total{flow="forward",step="notify",kind="status"} 1',
      'millrace_dead_letters_total{queue="orders.dlq"} 1',
    ]) {
      assert.ok(metrics.includes(line), line);
    }
  });

  it('is alive but not ready while its broker is down', async () => {
    const broker = `connectors:\n  broker: { type: rabbitmq, url: "amqp://127.0.0.1:${await freePort()}" }\n`;
    const get = await monitored({ 'a.flow.yaml': broker + flows });
    assert.deepEqual([(await get('/health')).status, (await get('/ready')).status], [200, 503]);
  });

  it('follows one trace from a caller, across a queue, to a back end', async () => {
    runner = await startRunner(makeProject({ 'a.flow.yaml': flows }), { env, args: ['--otlp', env.BACK_END] });
    const traceId = 'ab'.repeat(16);
    await fetch(`${runner.url}/orders`, {
      ...order,
      headers: { ...order.headers, traceparent: `00-${traceId}-${'cd'.repeat(8)}-01` },
    });
    await runner.waitForLine('orders.dlq');
    await runner.stop();
    const exported = received.filter(({ url }) => url === '/v1/traces').map(({ body }) => body);
    const spans = exported.flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
    const parentOf = (span) => spans.find(({ spanId }) => spanId === span.parentSpanId)?.name;
    assert.deepEqual(Object.fromEntries(spans.map((span) => [span.name, parentOf(span)])), {
      accept: undefined,
      publish: 'accept',
      forward: 'publish',
      notify: 'forward',
    });
    assert.ok(spans.every((span) => span.traceId === traceId));
    assert.match(received[0].headers.traceparent, new RegExp(traceId));
    assert.doesNotMatch(exported.join(), /\/4111|"4111"/);
  });
});
