// What the debugger costs: its start, its hold on the rate, and a reload.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { makeProject, startRunner, type Runner } from '../../support/cli.ts';
import { DebugSession } from '../../support/debug.ts';
import { httpTrial } from '../support/http-trial.ts';
import { interleaved, median, timed } from '../support/measure.ts';
import { flow, load, nodes } from '../support/payments.ts';
import { nodeRedWith, startHandWritten } from '../support/peers.ts';
import type { Result } from '../support/results.ts';

const otherFlows = 50;

const greeting = (name: string, text: string) => `
  ${name}:
    trigger: { http: { path: /${name} } }
    steps:
      - publish: { queue: greetings }
      - log: Greeted
    response: { body: ${text} }
`;

/** A breakpoint is set, in a flow that gets no request. */
async function startDebugging(payFlow: string) {
  const session = new DebugSession({ 'pay.flow.yaml': `${payFlow}  idle:\n    steps:\n      - log: never\n` });
  await (await session.begin({ breakpoints: ['log:'] })).ready();
  const url = session.url.replace(/\/$/, '');
  return Object.assign(session.adapter, { url, urls: [url] });
}

async function timeToReady(start: () => Promise<Runner>) {
  const { value: server, ms } = await timed(start);
  await server.stop();
  return { ms };
}

/** From writing a file to the first answer of its new version. */
async function reloadTime(): Promise<number> {
  const others = Array.from({ length: otherFlows }, (_, n) => [`${n}.flow.yaml`, `flows:${greeting(`f${n}`, 'hi')}`]);
  const version = (text: string) => `flows:${greeting('greet', text)}`;
  const session = new DebugSession({
    'a.flow.yaml': version('first'),
    'millrace.yaml': 'name: bench',
    ...Object.fromEntries(others),
  });
  await (await session.begin()).ready();
  await session.post('/greet');
  const times = [];
  for (let round = 0; round < 7; round++) {
    const { value, ms } = await timed(async () => {
      writeFileSync(session.file, version(`v${round}`));
      return (await (await session.ready()).post('/greet')).text();
    });
    assert.equal(value, `v${round}`);
    times.push(ms);
  }
  await session.adapter.kill();
  return median(times);
}

export async function run(): Promise<Result[]> {
  const bank = await startHandWritten('bank');
  const project = makeProject({ 'pay.flow.yaml': flow(bank.url) });
  const startNodeRed = nodeRedWith(nodes(bank.url));
  const launch = await interleaved(5, {
    debugged: () => timeToReady(() => startDebugging(flow(bank.url))),
    nodeRed: () => timeToReady(startNodeRed),
  });
  const { debugged, plain } = await interleaved(3, {
    debugged: () => httpTrial(() => startDebugging(flow(bank.url)), load),
    plain: () => httpTrial(() => startRunner(project), load),
  });
  const besidePlain = (key: keyof typeof plain) => ({
    millrace: debugged[key],
    peer: { name: 'no debugger', value: plain[key] },
  });
  return [
    {
      measure: `Save to new answer, ${otherFlows + 1} flows`,
      unit: 'ms',
      millrace: await reloadTime(),
      target: { atMost: 200 },
    },
    {
      measure: 'Launch to ready',
      unit: 'ms',
      millrace: launch.debugged.ms,
      peer: { name: 'Node-RED', value: launch.nodeRed.ms },
      target: { atMost: 0.2 },
    },
    { measure: 'Launch to first answer', unit: 'ms', ...besidePlain('startUp') },
    { measure: 'Rate', unit: 'requests/s', ...besidePlain('rate'), target: { atLeast: 0.5 } },
    { measure: 'Processor time', unit: 'µs/request', ...besidePlain('cpu') },
    { measure: 'Peak memory', unit: 'MB', ...besidePlain('memory') },
  ];
}
