import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import FakeTimers from '@sinonjs/fake-timers';
import { PausableClock } from '../../../runner/debug/pausable-clock.ts';
import { debugSessions } from '../../support/debug.ts';

const version = (text) => `
flows:
  greet:
    trigger: { http: { path: /go } }
    steps:
      - publish: { queue: kept }
      - log: ${text}
    response: { body: ${text} }
`;

async function listenOn(port) {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

describe('a debug session', () => {
  const start = debugSessions();

  it('reloads on save, keeps its breakpoints, and keeps the last good version', async () => {
    const session = await (await start(version('one')).begin({ breakpoints: ['log:'] })).ready();
    const { url } = session;
    writeFileSync(session.file, version('two'));
    assert.equal((await session.ready()).url, url);
    writeFileSync(session.file, version('${missing +}'));
    await session.event('millrace/reloadRefused');
    await session.printed('last good version');
    const answer = session.post('/go');
    await session.stopsAt('log:');
    await session.go('continue');
    assert.equal(await (await answer).text(), 'two');
  });

  for (const [how, end] of [
    ['Stop', (session) => session.ask('disconnect')],
    ['the editor going away', (session) => session.adapter.child.stdin.end()],
  ]) {
    it(`frees its port after ${how}, and a paused run does nothing more`, async () => {
      const session = await (await start(version('never')).begin({ breakpoints: ['log:'] })).ready();
      const answer = session.post('/go');
      await session.stopsAt('log:');
      await end(session);
      assert.equal((await session.adapter.ended).code, 0);
      assert.notEqual((await answer)?.status, 200);
      assert.doesNotMatch(session.output, /\] never/);
      (await listenOn(Number(new URL(session.url).port))).close();
    });
  }

  it('refuses a project with errors until told to proceed', async () => {
    const flows = `${version('fine')}  broken:\n    trigger: { http: { path: /broken } }\n    steps:\n      - timout: 1s\n`;
    const refused = start(flows);
    await assert.rejects(refused.begin(), /a\.flow\.yaml:12:9/);
    assert.equal((await refused.event('millrace/blocked')).canProceed, true);
    const session = await (await start(flows).begin({ proceed: true })).ready();
    assert.deepEqual([(await session.post('/go')).status, (await session.post('/broken')).status], [200, 503]);
  });

  it('leaves out a flood of log lines, and says how many', async () => {
    const flood =
      'flows:\n  a:\n    trigger: { startup: true }\n    steps:\n      - split: { over: "${range(0, 5000)}", steps: [{ log: line }] }\n';
    const session = await start(flood).begin();
    await session.printed('more lines were left out');
    assert.ok(session.output.match(/\] line/g).length < 5000);
  });

  it('names a port that is in use, and ends', async () => {
    const taken = await listenOn(0);
    const session = await start(version('one')).begin({ port: taken.address().port });
    await session.event('terminated');
    assert.match(session.output, new RegExp(`${taken.address().port}.*in use`));
    taken.close();
  });
});

describe('the pausable clock', () => {
  it('holds timers and its own time while paused, but not the time of day', () => {
    const timers = FakeTimers.install({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
    try {
      const clock = new PausableClock();
      const fired = [];
      clock.after(100, () => fired.push(clock.now()));
      timers.tick(40);
      clock.pause();
      clock.after(10, () => fired.push(clock.now()));
      timers.tick(5000);
      assert.deepEqual([fired, clock.now(), clock.wallTime()], [[], 40, 5040]);
      clock.resume();
      timers.tick(60);
      assert.deepEqual(fired, [50, 100]);
    } finally {
      timers.uninstall();
    }
  });
});
