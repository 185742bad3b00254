import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { debugSessions } from '../../support/debug.ts';

// That time passes is what these tests are about, so they do wait.

const flows = `
flows:
  go:
    trigger: { http: { path: /go } }
    steps:
      - timeout: 2s
        steps:
          - log: inside the timeout
          - wait: 10ms
    response: { body: one }
  put:
    trigger: { http: { path: /put } }
    steps:
      - publish: { queue: work }
  work:
    trigger:
      queue: { name: work, redelivery: { count: 1, delay: 2s } }
    transaction: always-begin
    steps:
      - publish: { queue: done }
      - log: attempt \${request.attempt}
      - stop: { error: NO }
`;

describe('while a run is stopped', () => {
  const start = debugSessions();

  it('its timeout stands still', async () => {
    const session = await (await start(flows).begin({ breakpoints: ['inside the timeout'] })).ready();
    const answer = session.post('/go');
    await session.stopsAt('inside the timeout');
    await pause(2200);
    await session.go('continue');
    assert.equal((await answer).status, 200);
  });

  it('a redelivery waits, and then stops at a breakpoint, a rollback and its dead letter', async () => {
    const session = await (await start(flows).begin()).ready();
    await session.post('/put');
    await session.event('millrace/activity', ({ steps }) => steps.some(({ failures }) => failures === 1));
    await session.ask('pause', { threadId: 1 });
    const { threadId } = await session.event('stopped');
    await pause(2200);
    assert.equal((await session.ask('millrace/runs')).entries.length, 2);

    await session.breakAt('log: attempt');
    await session.ask('setExceptionBreakpoints', { filters: ['rollback', 'deadLetter'] });
    await session.ask('continue', { threadId });
    await session.stopsAt('log: attempt', 'breakpoint');
    assert.equal(await session.result('request.attempt'), '2');
    assert.match((await session.shown(await session.scope('Held sends')))[0], /queue: "done"/);
    for (const outcome of [/^Rolled back/, /^Dead-lettered/]) {
      await session.go('continue', 'error: NO', 'exception');
      assert.match((await session.ask('exceptionInfo', session.stopped)).description, outcome);
    }
  });

  it('a save is taken up, and the stopped run ends on its own version', async () => {
    const session = await (await start(flows).begin({ breakpoints: ['inside the timeout'] })).ready();
    const answer = session.post('/go');
    await session.stopsAt('inside the timeout');
    writeFileSync(session.file, flows.replace('body: one', 'body: two'));
    await session.ready();
    await session.breakAt();
    await session.go('continue');
    assert.deepEqual([await (await answer).text(), await (await session.post('/go')).text()], ['one', 'two']);
  });

  it('a save does not wait for a stopped queue run, whose message runs once', async () => {
    const calm = flows.replace('stop: { error: NO }', 'log: finished');
    const session = await (await start(calm).begin({ breakpoints: ['log: attempt'] })).ready();
    await session.post('/put');
    await session.stopsAt('log: attempt');
    writeFileSync(session.file, calm.replace('body: one', 'body: two'));
    await session.ready();
    await session.breakAt();
    await session.go('continue');
    const isDone = ({ queues }) => queues.every(({ name, depth }) => depth === Number(name === 'done'));
    await session.event('millrace/activity', isDone);
    assert.equal(session.output.match(/finished/g).length, 1);
  });
});
