// Moving messages between two queues of a cloud service's emulator.
import { startKinesis, startSqs } from '../../support/messaging/aws.ts';
import { connectorOn, projectOn, runOn } from '../../support/messaging/project.ts';
import { startPubsub } from '../../support/messaging/pubsub.ts';
import { interleaved } from '../support/measure.ts';
import { startHandWritten } from '../support/peers.ts';
import { fill, relayFlow, relayTrial } from '../support/relay-trial.ts';
import type { Result } from '../support/results.ts';

const services = [
  // moto is so slow that a trial is short, and the side that took more messages ahead of it would gain.
  { name: 'SQS (moto)', start: startSqs, count: 300, prefetch: 80 },
  { name: 'Kinesis (kinesalite)', start: startKinesis, count: 40_000 },
  { name: 'Pub/Sub (pstest)', start: startPubsub, count: 40_000 },
];

export async function run(): Promise<Result[]> {
  const results: Result[] = [];
  for (const { name, start, count, prefetch } of services) {
    const service = await start();
    const settings = { ...service.settings, lease: undefined, pollInterval: undefined };
    const connector = await connectorOn({ settings });
    let trials = 0;
    async function trial(relay: (from: string, to: string) => ReturnType<typeof runOn>) {
      const [from, to] = [`in${++trials}`, `out${trials}`];
      await Promise.all([fill(connector, from, count), service.put(to, [])]);
      // Two of the three cannot count, so what arrives is read.
      let depth = 0;
      const reader = { list: async () => [{ name: to, depth: (depth += (await service.drain(to)).length) }] };
      return relayTrial(settings.type === 'sqs' ? connector : reader, to, count, () => relay(from, to));
    }
    const { millrace, byHand } = await interleaved(3, {
      millrace: () => trial((from, to) => runOn({ settings }, projectOn({ settings }, relayFlow(from, to, prefetch)))),
      byHand: () => trial((from, to) => startHandWritten(`${settings.type}-relay`, JSON.stringify(settings), from, to)),
    });
    await connector.close();
    await service.stop();
    const row = (measure: string, unit: string, key: 'rate' | 'cpu') => ({
      measure: `${measure} on ${name}`,
      unit,
      millrace: millrace[key],
      peer: { name: 'hand-written, same client', value: byHand[key] },
    });
    results.push(
      { ...row('Rate', 'messages/s', 'rate'), target: { atLeast: 0.8 } },
      row('Processor time', 'µs/message', 'cpu'),
    );
  }
  return results;
}
