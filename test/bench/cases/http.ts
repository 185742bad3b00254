// A JSON POST that calls one back end and shapes its answer.
import { makeProject, startRunner } from '../../support/cli.ts';
import { httpTrial } from '../support/http-trial.ts';
import { interleaved } from '../support/measure.ts';
import { flow, load, nodes } from '../support/payments.ts';
import { nodeRedWith, startHandWritten } from '../support/peers.ts';
import type { Result } from '../support/results.ts';

export async function run(): Promise<Result[]> {
  const bank = await startHandWritten('bank');
  const project = makeProject({ 'millrace.yaml': 'name: bench', 'pay.flow.yaml': flow(bank.url) });
  const startNodeRed = nodeRedWith(nodes(bank.url));
  const { millrace, nodeRed, byHand } = await interleaved(3, {
    millrace: () => httpTrial(() => startRunner(project), load),
    byHand: () => httpTrial(() => startHandWritten('payment-gateway', bank.url), load),
    nodeRed: () => httpTrial(startNodeRed, load),
  });

  const peers = { 'Node-RED': nodeRed, 'hand-written': byHand };
  const row = (measure, unit, key, name, target?): Result => {
    return { measure, unit, millrace: millrace[key], peer: { name, value: peers[name][key] }, target };
  };
  return [
    row('Rate', 'requests/s', 'rate', 'Node-RED', { atLeast: 8 }),
    row('Rate', 'requests/s', 'rate', 'hand-written', { atLeast: 0.75 }),
    row('Processor time', 'µs/request', 'cpu', 'hand-written'),
    row('Start to first answer', 'ms', 'startUp', 'Node-RED', { atMost: 0.2 }),
    row('Peak memory', 'MB', 'memory', 'Node-RED', { atMost: 0.5 }),
  ];
}
