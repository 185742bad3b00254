import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { projectOn, runOn } from './project.ts';
import { until, valueIn, type Transport } from './transport.ts';

// One message in twenty fails its first run, so that some are always waiting for redelivery.
const flows = `
flows:
  accept:
    trigger:
      http: { method: POST, path: /load }
    steps:
      - publish: { queue: load.in }
    response: { status: 202 }
  first:
    trigger:
      queue: { name: load.in }
    steps:
      - publish: { queue: load.half }
  second:
    trigger:
      queue:
        name: load.half
        redelivery: { count: forever, delay: 50ms }
    concurrency: 20
    params:
      n: integer
    steps:
      - publish: { queue: load.out }
      - wait: 2ms
      - when: n % 20 == 0 && request.attempt == 1
        stop: { error: NOT_YET }
`;

export interface Ordeal {
  /** How many must be accepted. The kills are spread evenly over them. */
  readonly messages: number;
  readonly kills: number;
  /** The broker too crashes once, halfway. */
  readonly crashesBroker: boolean;
}

/** Sends numbered messages through three flows while things are killed. Fails unless all that got a 202 come out. */
export async function underLoad(transport: Transport, { messages, kills, crashesBroker }: Ordeal) {
  const project = projectOn(transport, flows);
  const start = () => runOn(transport, project, '--log-level', 'warn');
  let runner = await start();
  const accepted = new Set<number>();
  let next = 0;
  let isSending = true;

  async function send(): Promise<number> {
    const n = next++;
    try {
      const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body: `{"n":${n}}` } as const;
      const { statusCode, body } = await request(`${runner.url}/load`, options);
      if (statusCode === 202) accepted.add(n);
      await body.dump();
      return statusCode;
    } catch {
      return 0;
    }
  }
  const senders = Array.from({ length: 16 }, async () => {
    for (;;) {
      if (!isSending) return;
      if ((await send()) !== 202) await sleep(200);
    }
  });
  const reach = (count: number) =>
    until(
      () => accepted.size >= count,
      () => `${count} to be accepted.\n${runner.output.slice(-3000)}`,
    );

  try {
    for (let kill = 1; kill <= kills; kill++) {
      await reach(Math.max(accepted.size + 1, (messages * kill) / (kills + 1)));
      await runner.kill();
      runner = await start();
      if (!crashesBroker || kill !== Math.ceil(kills / 2)) continue;
      await reach(accepted.size + 50);
      await transport.crash(async () => assert.equal(await send(), 502));
    }
    await reach(Math.max(accepted.size + 50, messages));
    isSending = false;
    await Promise.all(senders);

    const arrived: number[] = [];
    const missing = new Set(accepted);
    const allArrived = async () => {
      for (const letter of await transport.drain('load.out'))
        missing.delete(arrived[arrived.push(valueIn(letter).n) - 1]);
      return missing.size === 0;
    };
    const logs = () => `${runner.output.slice(-3000)}\n${transport.recoveryLog?.() ?? ''}`;
    await until(allArrived, () => `${missing.size} messages, such as ${[...missing].slice(0, 5)}.\n${logs()}`);
    assert.equal((await runner.stop()).code, 0);
    await allArrived();
    return { accepted: accepted.size, duplicates: arrived.length - new Set(arrived).size };
  } finally {
    isSending = false;
    await runner.kill();
  }
}
