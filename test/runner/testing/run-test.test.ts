import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { limits } from '../../../language/limits.ts';
import { runTests } from '../../../runner/testing/suite.ts';
import { makeProject } from '../../support/cli.ts';

const flows = `
connectors:
  api: { type: listener, path: /v1 }
  bank: { type: http, url: "http://127.0.0.1:9" }
  ledger:
    type: postgres
    url: \${env.NOT_SET}
    init: create table if not exists paid (id text)
flows:
  pay:
    trigger:
      http: { method: POST, path: "/pay/{id}" }
    params:
      pin: { type: text, secret: true, optional: true }
    steps:
      - id: charge
        http: { connector: bank, path: "/charges/\${id}", query: { n: 1 }, headers: { X-Id: "\${id}" }, body: { price: 10.50 } }
        timeout: 2s
      - id: record
        sql: { connector: ledger, query: "insert into paid values (\${id})" }
      - publish: { queue: paid, body: { id: "\${id}" } }
    response:
      headers: { X-Count: "\${record.count}" }
      body:
        bank: \${charge.body}
        pin: \${pin}
        token: \${env.API_TOKEN}
  echo:
    trigger:
      http: { path: "/echo/{rest*}" }
    response:
      body: \${[request.method, request.path, request.query.q, request.headers.x, request.auth.user, now(), env.MODE]}
  stubborn:
    steps:
      - id: ask
        http: { connector: bank, path: / }
        handlers: [{ status: 503, retry: { count: forever, delay: 1s } }]
  ouroboros:
    trigger: { queue: { name: loop } }
    steps:
      - publish: { queue: loop, body: again }
  held:
    trigger: { queue: { holder: { name: orders, default: "orders?durable=true" } } }
    steps:
      - wait: 2s
      - publish: { queue: seen, body: "\${request.correlationId}" }
  listener:
    trigger: { topic: { name: "orders.*" } }
    steps:
      - publish: { queue: heard }
  nightly:
    trigger: { schedule: { every: 1s } }
    params: { day: text }
    steps:
      - id: note
        log: \${day}
`;

const pay = 'flow: pay, request: { path: { id: A 1 } }, mocks: { charge: { body: { total: 10.50, code: "007" } } }';

async function resultOf(test, options?, more = '') {
  const folder = makeProject({ 'a.flow.yaml': flows + more, 'a.flowtest.yaml': `tests:\n  it: { ${test} }\n` });
  const [result] = await Array.fromAsync(runTests(folder, options));
  return result;
}

/** Each failure as its message, the text that it points at, and its two sides. */
async function failuresOf(...args: Parameters<typeof resultOf>) {
  const { failures } = await resultOf(...args);
  return failures.map(({ message, file, span, expected, actual }) =>
    [message, file.text.slice(span.start, span.end), expected, actual].map((text) => text?.replace(/\s*\n\s*/g, ' ')),
  );
}

describe('a flow test', () => {
  it('passes when every kind of expectation holds', async () => {
    const expect = `status: 200, body: { bank: { total: 10.5, code: "007" }, pin: null, token: null }, bodyIncludes: { bank: { total: 10.500 } },
      headers: { x-count: 1, Content-Type: application/json }, variables: { id: A 1 }, calls: { charge: 1, note: 0 }, elapsed: 0s,
      sent: { charge: { method: POST, path: /charges/A%201, query: { n: "1" }, headers: { x-id: A 1 }, body: '{"price":10.50}' } },
      queues: { paid: [{ id: A 1 }] }, sql: { connector: ledger, query: select id from paid, rows: [{ id: A 1 }] }`;
    assert.deepEqual(await failuresOf(`${pay}, expect: { ${expect} }`), []);
  });

  const unmet = [
    ['status: 201', 'status', '201', '201', '200'],
    ['error: TIMEOUT', 'error', 'TIMEOUT', '"TIMEOUT"', 'null'],
    [
      'bodyIncludes: { bank: { code: 7 } }',
      'bodyIncludes.bank.code',
      '7',
      '{ "bank": { "code": 7 } }',
      '{ "bank": { "code": "007" } }',
    ],
    ['headers: { X-Other: a }', 'headers.X-Other', 'a', '{ "X-Other": "a" }', '{ "X-Other": null }'],
    ['variables: { id: B }', 'variables.id', 'B', 'B', 'A 1'],
    ['calls: { charge: 2 }', 'calls.charge', '2', '2', '1'],
    [
      'sent: { charge: { method: PUT } }',
      'sent.charge[0].method',
      'PUT',
      '[ { "method": "PUT" } ]',
      '[ { "method": "POST" } ]',
    ],
    ['queues: { paid: [] }', 'queues.paid', '[]', '[]', '[ { "id": "A 1" } ]'],
    ['sql: { query: select 1 as n, rows: [{ n: 2 }] }', 'sql.rows[0].n', '2', '[ { "n": 2 } ]', '[ { "n": 1 } ]'],
    ['elapsed: 1s', 'elapsed', '1s', '1s', '0ms'],
  ];
  for (const [expect, name, ...rest] of unmet) {
    it(`fails, at the value, on ${name}`, async () => {
      assert.deepEqual(await failuresOf(`${pay}, expect: { ${expect} }`), [[`${name} is not as expected.`, ...rest]]);
    });
  }

  it('compares a body whole, and a text body by its bytes', async () => {
    assert.match((await failuresOf(`${pay}, expect: { body: { pin: null, token: null } }`))[0][0], /^body.bank /);
    const spelled = `'{"bank":{"total":10.5,"code":"007"},"pin":null,"token":null}'`;
    assert.match((await failuresOf(`${pay}, expect: { body: ${spelled} }`))[0][3], /10\.50/);
  });

  it('masks secrets in what it shows', async () => {
    const request = 'request: { path: { id: a }, body: { pin: "4711" } }';
    const [failure] = await failuresOf(
      `flow: pay, ${request}, env: { API_TOKEN: hunter2 }, mocks: { charge: {} }, expect: { body: {} }`,
    );
    assert.equal(failure[3], '{ "bank": null, "pin": "***", "token": "***" }');
  });

  it('sends what the request names, at the time that the test names', async () => {
    const request = '{ method: PUT, path: { rest: a/b c }, query: { q: 5 }, headers: { X: y }, auth: { user: ann } }';
    const body = '[PUT, /v1/echo/a/b%20c, "5", y, ann, "2027-01-31T09:00:00.000Z", fast]';
    const test = `flow: echo, now: "2027-01-31T09:00", env: { MODE: fast }, request: ${request}, expect: { body: ${body} }`;
    assert.deepEqual(await failuresOf(test), []);
  });

  it('refuses a `now` that is no time', async () => {
    assert.equal((await failuresOf('flow: echo, now: noon'))[0][1], 'noon');
  });

  it('mocks the failure of an sql step', async () => {
    const test =
      'flow: pay, mocks: { charge: {}, record: { fail: constraint } }, expect: { status: 502, queues: { paid: [] } }';
    assert.deepEqual(await failuresOf(test), []);
  });

  it('fails at an http step with no mock, whatever it expects', async () => {
    const [[message, place]] = await failuresOf('flow: pay, expect: { status: 500 }');
    assert.match(message, /charge has no mock/);
    assert.equal(place, 'charge');
  });

  it('fails with its flow when it expects nothing', async () => {
    assert.match((await failuresOf('flow: pay, mocks: { charge: { status: 500 } }'))[0][0], /The flow failed/);
  });

  it('fails when a retry never ends, or a flow feeds itself', async () => {
    assert.match(
      (await failuresOf('flow: stubborn, mocks: { ask: { status: 503 } }'))[0][0],
      /never came to rest: they waited/,
    );
    assert.match((await failuresOf('flow: ouroboros'))[0][0], /never came to rest: there were more/);
  });

  it('fails, and ends, when a statement never does', async () => {
    const endless = 'with recursive c(x) as (select 1 union all select x + 1 from c) select count(*) from c';
    const { value } = limits.testTime;
    limits.testTime.value = 500;
    try {
      const [[message]] = await failuresOf('flow: spin', {}, `  spin:\n    steps: [{ sql: "${endless}" }]\n`);
      assert.match(message, /still busy after 500ms of real time/);
    } finally {
      limits.testTime.value = value;
    }
  });

  it("puts a request on a holder's queue, or on a topic's subscription", async () => {
    const held =
      'flow: held, requests: [{ correlationId: a }, { correlationId: b }], expect: { elapsed: 2s, queues: { seen: [a, b] } }';
    assert.deepEqual(await failuresOf(held), []);
    assert.deepEqual(
      await failuresOf('flow: listener, request: { body: hi }, expect: { queues: { heard: [hi] } }'),
      [],
    );
  });

  it("honours an HTTP trigger's dedupe", async () => {
    const once =
      '  once:\n    trigger: { http: { path: /once, dedupe: { key: same } } }\n    steps: [{ id: work, log: hi }]\n';
    assert.deepEqual(
      await failuresOf('flow: once, requests: [{}, {}], expect: { status: 204, calls: { work: 1 } }', {}, once),
      [],
    );
  });

  it('runs a scheduled flow once, and says which steps ran', async () => {
    const { failures, covered } = await resultOf('flow: nightly');
    assert.deepEqual([failures, [...covered].map(([step, attempts]) => [step.id, attempts])], [[], [['note', 1]]]);
  });

  it('runs a start-up flow once, and may expect it to fail', async () => {
    const boot =
      '  boot:\n    trigger: { startup: true }\n    steps: [{ id: load, http: { connector: bank, path: / } }]\n';
    const mocks = 'mocks: { load: { fail: timeout } }';
    assert.deepEqual(
      await failuresOf(`flow: boot, ${mocks}, expect: { error: TIMEOUT, calls: { load: 1 } }`, {}, boot),
      [],
    );
    assert.match((await failuresOf(`flow: echo, ${mocks}`, {}, boot))[0][0], /start-up flow boot failed/);
  });

  it('holds virtual time while an observer holds a frame', async () => {
    const timed = '  timed:\n    steps: [{ timeout: 1s, steps: [{ log: inside }] }]\n';
    const observers = [{ before: () => pause(5) }];
    assert.deepEqual(await failuresOf('flow: timed, expect: { status: 204, elapsed: 0s }', { observers }, timed), []);
  });

  it('does not run with a misspelt expectation', async () => {
    const [[message, place]] = await failuresOf(`${pay}, expect: { staus: 500 }`);
    assert.match(message, /unknown-field/);
    assert.equal(place, 'staus');
  });
});
