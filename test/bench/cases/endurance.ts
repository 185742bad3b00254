// Ten minutes of mixed work in one runner: JSON and XML, calls, splits, the cache, dedupe, queues, SQL and failures.
import { makeProject, startRunner } from '../../support/cli.ts';
import { sendLoad } from '../support/load.ts';
import { median, memoryOf } from '../support/measure.ts';
import type { Result } from '../support/results.ts';

const flows = `
connectors:
  db: { type: sqlite, init: "create table if not exists seen (id integer primary key, total text)" }
flows:
  order:
    trigger: { http: { method: POST, path: /orders, dedupe: { key: "\${uuid()}", for: 1s } } }
    params:
      lines: { type: list, path: "order.line[]" }
      card: { type: text, path: order.card, secret: true }
    steps:
      - id: priced
        split:
          over: \${lines}
          parallel: true
          maxFailures: all
          steps:
            - call: { flow: price, with: { amount: "\${item}" } }
      - cache: { "\${uuid()}": "\${priced.results}" }
      - { async: true, wait: 5ms }
      - publish: { queue: orders, body: { total: "\${sum(filter(priced.results, each => each != null))}" } }
    response: { status: 202, body: taken }
  price:
    params: { amount: number }
    steps:
      - { when: amount < 0, stop: { error: NEGATIVE } }
    response: { body: "\${round(amount * 1.15, 2)}" }
  record:
    trigger: { queue: { name: orders, redelivery: { count: 1, delay: 10ms } } }
    concurrency: 4
    steps:
      - { when: request.attempt == 1 && request.body.total > 100, stop: { error: AGAIN } }
      - sql: replace into seen values (1, \${request.body.total})
`;

const json = ['{"order":{"card":"4111","line":[10.50,2,-1]}}', '{"order":{"card":"4222","line":[99.99,7]}}'];
const xml = ['<order><card>4333</card><line>1.10</line></order>'];
const minutes = 10;

export async function run(): Promise<Result[]> {
  const runner = await startRunner(makeProject({ 'mixed.flow.yaml': flows }), { args: ['--log-level', 'error'] });
  const load = { url: `${runner.url}/orders`, isRight: (answer: string) => answer === 'taken' };
  const memory: number[] = [];
  let requests = 0;
  for (let sample = 0; sample < minutes * 6; sample++) {
    const sent = await Promise.all([
      sendLoad({ ...load, bodies: json }, { seconds: 10, connections: 2 }),
      sendLoad({ ...load, bodies: xml, contentType: 'application/xml' }, { seconds: 10, connections: 1 }),
    ]);
    requests += sent[0].requests + sent[1].requests;
    memory.push(memoryOf(runner).now);
  }
  await runner.kill();
  // By the fifth minute the cache has long been full.
  const minute = (number: number) => median(memory.slice((number - 1) * 6, number * 6));
  const measure = `Memory in minute ${minutes}, after ${requests.toLocaleString('en')} requests`;
  return [
    {
      measure,
      unit: 'MB',
      millrace: minute(minutes),
      peer: { name: 'minute 5', value: minute(5) },
      target: { atMost: 1.1 },
    },
  ];
}
