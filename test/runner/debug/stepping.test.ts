import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { debugSessions } from '../../support/debug.ts';

const nested = `
flows:
  outer:
    trigger: { http: { method: POST, path: /go } }
    steps:
      - set: { n: 1 }
      - call: inner
      - id: each
        split:
          over: [a, b]
          steps:
            - log: item \${item}
            - log: done \${item}
      - set: { n: 2 }
        handlers:
          - when: n == 2
            set: { n: 3 }
      - log: end
    response:
      body: { n: "\${n}" }
  inner:
    params: { n: integer }
    steps:
      - sql: select 1 as one
      - log: inner done
`;

describe('stepping', () => {
  const start = debugSessions();

  async function stoppedAt(flows, at) {
    const session = await (await start(flows).begin({ breakpoints: [at] })).ready();
    session.answer = session.post('/go');
    await session.stopsAt(at, 'breakpoint');
    return session;
  }

  it('follows an order from its request, through the queue, to its consumer', async () => {
    const session = start(readFileSync('examples/orders/orders.flow.yaml', 'utf8'));
    await (await session.begin({ breakpoints: ['stop: {'] })).ready();
    const answer = session.post('/orders', '{"id":"A1","amount":10.50}');
    await session.stopsAt('when: amount', 'breakpoint');
    assert.deepEqual(await session.shown(await session.scope('Variables')), { id: '"A1"', amount: '10.50' });
    await session.go('next', 'publish:', 'step');
    const { frames } = await session.go('stepIn', 'log: Recorded');
    assert.equal(frames[0].name, 'recordOrder: log');
    await session.go('continue');
    await session.printed('Recorded A1');
    assert.equal((await answer).status, 202);
  });

  it('steps over calls, splits and handlers', async () => {
    const session = await stoppedAt(nested, '{ n: 1 }');
    for (const line of ['call: inner', 'id: each', '{ n: 2 }', 'log: end', 'response:']) await session.go('next', line);
    await session.go('next');
    assert.deepEqual(await (await session.answer).json(), { n: 3 });
  });

  it('steps into a call, an item and a handler, and out again', async () => {
    const session = await stoppedAt(nested, 'call: inner');
    const { frames } = await session.go('stepIn', 'select 1');
    assert.deepEqual(
      frames.map(({ name }) => name),
      ['inner: sql', 'outer: call'],
    );
    const paged = await session.ask('stackTrace', { threadId: session.stopped.threadId, startFrame: 1, levels: 1 });
    assert.deepEqual([paged.stackFrames.map(({ name }) => name), paged.totalFrames], [['outer: call'], 2]);
    await session.go('stepOut', 'id: each');
    await session.go('stepIn', 'log: item');
    const { threads } = await session.ask('threads');
    assert.deepEqual(
      threads.map(({ name }) => name),
      ['outer #1', 'outer #1 › item 0'],
    );
    await session.go('next', 'log: done');
    await session.go('next', 'log: item');
    assert.equal(await session.result('item'), '"b"');
    await session.go('stepOut', '{ n: 2 }');
    await session.go('stepIn', 'when: n == 2');
    await session.go('stepIn', 'log: end');
  });

  it('gives each branch a thread, named after its step', async () => {
    const flows = `
flows:
  both:
    trigger: { http: { path: /go } }
    steps:
      - fanOut:
          branches:
            - { id: left, wait: 1ms }
            - { id: right, log: right }
`;
    const { threads } = await (await stoppedAt(flows, 'id: right')).ask('threads');
    assert.deepEqual(
      threads.slice(1).map(({ name }) => name),
      ['both #1 › branch left (wait)', 'both #1 › branch right (log)'],
    );
  });

  it('steps back and forth through history without repeating anything', async () => {
    const session = await stoppedAt(nested, 'log: end');
    await session.breakAt('log: end', { at: 'log: done', condition: 'item == "a"' });
    assert.equal(await session.result('n'), '3');
    await session.go('stepBack', '{ n: 2 }');
    assert.equal(await session.result('n'), '1');
    const { variablesReference } = await session.scope('Variables');
    await assert.rejects(session.ask('setVariable', { variablesReference, name: 'n', value: '9' }), /cannot be set/);
    await session.go('reverseContinue', 'log: done', 'breakpoint');
    assert.equal(await session.result('item'), '"a"');
    await session.go('reverseContinue', '{ n: 1 }');
    await session.go('next', 'call: inner');
    await session.go('stepIn', 'select 1');
    await session.go('continue', 'log: done');
    await session.go('continue', 'log: end');
    await session.go('continue');
    assert.equal((await session.answer).status, 200);
    assert.equal(session.output.match(/inner done/g).length, 1);
  });

  it('keeps to one parallel item while stepping, then stops in the others', async () => {
    const session = await stoppedAt(
      `
flows:
  many:
    trigger: { http: { path: /go } }
    steps:
      - split:
          over: [a, b]
          parallel: true
          steps:
            - wait: 1ms
            - log: after
`,
      'wait: 1ms',
    );
    assert.equal((await session.ask('threads')).threads.length, 3);
    await session.go('next', 'log: after');
    assert.equal(await session.result('item'), '"a"');
    await session.go('continue', 'wait: 1ms', 'breakpoint');
    assert.equal(await session.result('item'), '"b"');
  });

  it('follows a held message to its consumer once the transaction commits', async () => {
    const session = await stoppedAt(
      `
flows:
  sender:
    trigger: { http: { path: /go } }
    transaction: always-begin
    steps:
      - publish: { queue: first, body: one }
      - publish: { topic: orders.new, body: two }
      - log: still sending
  receiver:
    trigger: { topic: { name: orders.* } }
    steps:
      - log: got it
`,
      'topic: orders.new',
    );
    assert.match((await session.shown(await session.scope('Held sends')))[0], /queue: "first"/);
    await session.go('stepIn', 'log: got it');
    assert.match(session.output, /still sending/);
  });

  it('pauses a run in flight, and an idle runner', async () => {
    const session = start(`
flows:
  slow:
    trigger: { http: { path: /go } }
    steps:
      - log: begun
      - wait: 1h
`);
    await (await session.begin()).ready();
    await session.ask('pause', { threadId: 1 });
    assert.equal((await session.event('stopped')).reason, 'pause');
    session.post('/go');
    await session.ask('next', { threadId: 1 });
    await session.stopsAt('log: begun');
    await session.go('continue');
    await session.printed('begun');
    await session.ask('pause', { threadId: 1 });
    await session.stopsAt('wait: 1h', 'pause');
  });
});
