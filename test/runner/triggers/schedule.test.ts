import assert from 'node:assert/strict';
import { Runner } from '../../../runner/host/runner.ts';
import { VirtualClock } from '../../../runner/testing/virtual-clock.ts';
import { makeProject, startRunner, writeFiles } from '../../support/cli.ts';

const files = (schedule, { work = '0ms', says = 'tick' } = {}) => ({
  'a.flow.yaml': `
flows:
  job:
    trigger:
      schedule: ${schedule}
    params:
      size: { type: integer, default: 5 }
      name: text
    steps:
      - log: ${says} \${size} \${name == null}
      - wait: ${work}
`,
});

describe('the schedule trigger', () => {
  let runner;
  let clock;

  /** `starts` are the seconds at which runs began. */
  async function schedule(written, { from = '2027-01-01T00:00:00Z', ...options } = {}) {
    const zero = Date.parse(from);
    const path = makeProject(files(written, options));
    const [starts, lines] = [[], []];
    clock = new VirtualClock(zero);
    const sink = ({ time, message, flow }) => lines.push(message) && flow && starts.push((time - zero) / 1000);
    runner = new Runner({ path, clock, sink });
    await runner.start();
    return {
      starts,
      lines,
      async until(seconds) {
        let isThere = false;
        clock.after(zero + seconds * 1000 - clock.now(), () => (isThere = true));
        while (!isThere) {
          clock.fireNext();
          await clock.settle();
        }
        return starts;
      },
      reload(...changed: Parameters<typeof files>) {
        writeFiles(path, files(...changed));
        return runner.reload();
      },
    };
  }

  afterEach(() => runner?.stop(false));

  it('counts `every` from start to start, and gives params their default or null', async () => {
    const job = await schedule('{ every: 10s }', { work: '3s' });
    assert.deepEqual(await job.until(35), [1, 11, 21, 31]);
    assert.equal(job.lines[0], 'tick 5 true');
  });

  it('counts `delay` from end to start, 500ms by default', async () => {
    assert.deepEqual(await (await schedule('{ initialDelay: 0s }', { work: '3s' })).until(8), [0, 3.5, 7]);
  });

  it('never overlaps a slow run', async () => {
    assert.deepEqual(await (await schedule('{ every: 2s }', { work: '5s' })).until(12), [1, 6, 11]);
  });

  it('skips the cron times that a slow run covers', async () => {
    assert.deepEqual(await (await schedule('{ cron: "0/3 * * * * ?" }', { work: '4s' })).until(16), [3, 9, 15]);
  });

  it('stops after `repeat` runs', async () => {
    assert.deepEqual(await (await schedule('{ delay: 2s, repeat: 3 }')).until(100), [1, 3, 5]);
  });

  it('runs a daily time once on the day that it happens twice', async () => {
    const job = await schedule('{ cron: "30 1 * * *", timeZone: Europe/London }', { from: '2027-10-31T00:00:00Z' });
    assert.deepEqual(await job.until(26 * 3600), [0.5 * 3600, 25.5 * 3600]);
  });

  it('keeps its rhythm and count across a reload, and runs the new steps', async () => {
    const job = await schedule('{ every: 10s, repeat: 3 }');
    await job.until(15);
    await job.reload('{ every: 10s, repeat: 3 }', { says: 'tock' });
    assert.deepEqual(await job.until(100), [1, 11, 21]);
    assert.equal(job.lines.at(-1), 'tock 5 true');
  });

  it('starts afresh when the schedule changes, but only after the run under way', async () => {
    const job = await schedule('{ every: 60s }', { work: '8s' });
    await job.until(2);
    await job.reload('{ every: 5s }');
    assert.deepEqual(await job.until(20), [1, 9, 14, 19]);
  });

  it('warns of a cron whose dates have all passed', async () => {
    assert.match((await schedule('{ cron: "0 0 0 1 1 ? 2020" }')).lines[0], /no dates left/);
  });

  it('refuses a bad pattern that comes from the environment, at its place', async () => {
    await assert.rejects(schedule(`{ cron: "\${env.NO_SUCH ?? '61 * * * *'}" }`), /a.flow.yaml:5:\d+: .*minute: 61/);
  });

  it('runs on the real clock, and lets the runner stop', async () => {
    const process = await startRunner(makeProject(files('{ every: 20ms, initialDelay: 0ms }')));
    await process.waitForLine('tick', 3);
    assert.equal((await process.stop()).code, 0);
  });
});
