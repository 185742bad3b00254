import assert from 'node:assert/strict';
import { debugSessions } from '../../support/debug.ts';

const counting = `# counts
flows:
  count:
    trigger: { http: { path: /go } }
    steps:
      - split:
          over: [1, 2, 3, 4]
          steps:
            - id: tell
              log: item \${item}
`;

const failing = `
flows:
  fail:
    trigger: { http: { path: /go } }
    steps:
      - steps:
          - sql: select * from missing
        handlers:
          - on: sql
            set: { coped: true }
      - publish: { queue: work }
  work:
    trigger: { queue: { name: work, redelivery: { count: 0 } } }
    steps:
      - log: \${1 / request.body.zero}
`;

describe('breakpoints', () => {
  const start = debugSessions();

  it('binds any line of a step to that step, and says why others do not bind', async () => {
    const session = await start(counting).begin();
    const [inside, comment, faulty] = await session.breakAt('log: item', '# counts', {
      at: 'split',
      condition: 'item ==',
    });
    assert.deepEqual([inside.verified, inside.line], [true, session.lineOf('id: tell')]);
    assert.deepEqual([comment.verified, faulty.verified], [false, false]);
    assert.match(comment.message, /on a step/);
  });

  it('honours conditions, hit counts and log messages', async () => {
    const breakpoints = [
      { at: 'id: tell', condition: 'item > 1', hitCondition: '2' },
      { at: 'log: item', logMessage: 'double {item * 2}' },
    ];
    const session = await (await start(counting).begin({ breakpoints })).ready();
    const answer = session.post('/go');
    await session.stopsAt('id: tell');
    assert.equal(await session.result('item'), '3');
    await session.go('continue');
    assert.equal((await answer).status, 204);
    await session.printed('double 8');
  });

  it('stops in start-up and scheduled flows, in a file with an awkward name and CRLF', async () => {
    const flows = `\uFEFFflows:
  first:
    trigger: { startup: true }
    steps:
      - log: starting
  tick:
    trigger: { schedule: { every: 1h, initialDelay: 0 } }
    steps:
      - log: ticking
`;
    const session = start({ 'My Flows (é)/order copy #2.flow.yaml': flows.replaceAll('\n', '\r\n') });
    await session.begin({ breakpoints: ['starting', 'ticking'] });
    const { frames } = await session.stopsAt('starting');
    assert.equal(frames[0].source.path, session.file);
    await session.go('continue', 'ticking');
  });

  it('stops on entry, and never under Run Without Debugging', async () => {
    const entered = await (await start(counting).begin({ stopOnEntry: true })).ready();
    entered.post('/go');
    await entered.stopsAt('split', 'entry');
    const plain = await (await start(counting).begin({ noDebug: true, breakpoints: ['id: tell'] })).ready();
    assert.equal((await plain.post('/go')).status, 204);
  });

  for (const [filter, line, description] of [
    ['handled', 'from missing', /no such table/],
    ['unhandled', '1 / request', /zero/i],
    ['rollback', '1 / request', /^Rolled back/],
    ['deadLetter', '1 / request', /^Dead-lettered/],
  ]) {
    it(`breaks on the filter ${filter}`, async () => {
      const session = await (await start(failing).begin({ filters: [filter] })).ready();
      assert.ok(session.capabilities.exceptionBreakpointFilters.some((each) => each.filter === filter));
      session.post('/go', '{"zero":0}');
      const { threadId } = await session.stopsAt(line, 'exception');
      assert.match((await session.ask('exceptionInfo', { threadId })).description, description);
      assert.equal(await session.result('request.body.zero'), '0');
    });
  }
});
