import assert from 'node:assert/strict';
import { limits } from '../../../language/limits.ts';
import { makeProject, startRunner } from '../../support/cli.ts';

const past = (limit) => `\${range(0, ${limit.value + 2})}`;

const flows = `
connectors:
  db: { type: sqlite, init: create table if not exists t (n integer) }
  drop: { type: file, url: drop }

flows:
  items:
    trigger: { http: { path: /items } }
    steps:
      - split:
          over: \${request.body}
          parallel: true
          collect: \${item}
          steps:
            - wait: \${item}
            - { when: item == 13, stop: { error: UNLUCKY } }
    response: { body: "\${last.results}" }
  many:
    trigger: { http: { path: /many } }
    steps:
      - cache: { running: 0, most: 0 }
      - split:
          over: \${range(0, 100000)}
          parallel: true
          collect: \${item}
          steps:
            - cache: { running: "\${cache.running + 1}" }
            - cache: { most: "\${max(cache.most, cache.running)}" }
            - { when: item % 1000 < 20, wait: 1ms }
            - cache: { running: "\${cache.running - 1}" }
    response: { body: "\${[length(last.results), last.results[99999], cache.most]}" }

  jumps: { trigger: { http: { path: /jumps } }, steps: [{ id: again, when: retries == 0, goto: again }] }
  calls: { trigger: { http: { path: /calls } }, steps: [{ when: retries == 0, call: calls }] }
  fills:
    trigger: { http: { path: /fills } }
    steps:
      - split: { over: "${past(limits.cacheKeys)}", steps: [cache: { "k\${item}": true }] }
    response: { body: "\${[cache.k1, cache.k2]}" }
  nests:
    trigger: { http: { path: /nests } }
    steps:
      - split:
          over: ${past(limits.asyncSteps)}
          steps:
            - async: true
              steps: [wait: 200ms, { async: true, wait: 1ms }]

  names:
    trigger: { http: { path: /names } }
    transaction: always-begin
    steps:
      - sql: insert into t values (1)
      - publish: { connector: drop, queue: out, fileName: ../up }
  counts:
    trigger: { http: { path: /counts } }
    steps: [sql: select n from t]
    response: { body: "\${last.rows}" }
`;

describe('a runner at and past its limits', () => {
  let runner;
  before(async () => (runner = await startRunner(makeProject({ 'a.flow.yaml': flows }))));
  after(() => runner.kill());

  async function post(route, json = {}, headers = {}) {
    const init = {
      method: 'POST',
      body: JSON.stringify(json),
      headers: { 'content-type': 'application/json', ...headers },
    };
    const response = await fetch(runner.url + route, init);
    return [response.status, await response.text()];
  }
  const statusOf = async (...args) => (await post(...args))[0];

  it('gives each of two requests its own results, in input order', async () => {
    assert.deepEqual(await Promise.all([post('/items', [60, 30, 1]), post('/items', [50, 2, 20])]), [
      [200, '[60,30,1]'],
      [200, '[50,2,20]'],
    ]);
  });

  it('answers with the error when the second of three parallel items fails', async () => {
    const [status, body] = await post('/items', [1, 13, 40]);
    assert.deepEqual([status, JSON.parse(body).error.code], [422, 'UNLUCKY']);
  });

  it('runs a split over 100,000 items ten at a time', async () => {
    assert.deepEqual(await post('/many'), [200, '[100000,99999,10]']);
  });

  it('ends a run that jumps or calls too often, and says why', async () => {
    assert.deepEqual([await statusOf('/jumps'), await statusOf('/calls')], [500, 500]);
    await runner.waitForLine(/jumped 1000000 times/);
    await runner.waitForLine(/nested 100 deep/);
  });

  it('drops the least used keys of a full cache', async () => {
    assert.deepEqual(await post('/fills'), [200, '[null,true]']);
  });

  it('does not stall when every async step under way starts another', async () => {
    assert.equal(await statusOf('/nests'), 204);
  });

  it('refuses headers that are too large', async () => {
    assert.equal(await statusOf('/counts', {}, { big: 'x'.repeat(limits.requestHeaders.value) }), 431);
  });

  it('fails a send that can never be stored before the database commits', async () => {
    assert.equal(await statusOf('/names'), 502);
    assert.deepEqual(await post('/counts'), [200, '[]']);
  });
});
