// An embedded queue that holds a million messages, beside one that holds just those of the trial.
import { embeddedTransport } from '../../support/messaging/embedded.ts';
import { connectorOn, projectOn, runOn } from '../../support/messaging/project.ts';
import { interleaved, timed } from '../support/measure.ts';
import { fill, relayFlow, relayTrial } from '../support/relay-trial.ts';
import type { Result } from '../support/results.ts';

const count = 60_000;
const looks = 200;

async function contender(backlog: number) {
  const transport = await embeddedTransport();
  const connector = await connectorOn(transport);
  await fill(connector, 'in', backlog);
  const project = projectOn(transport, relayFlow('in', 'out'));
  return async () => {
    const sending = await timed(() => fill(connector, 'in', count));
    const looking = await timed(async () => {
      for (let look = 0; look < looks; look++) await Promise.all([connector.list([]), connector.browse('in', 100)]);
    });
    const { rate, cpu, memory } = await relayTrial(connector, 'out', count, () => runOn(transport, project));
    return { sending: (count * 1000) / sending.ms, looking: looking.ms / looks, rate, cpu, memory };
  };
}

export async function run(): Promise<Result[]> {
  const { full, empty } = await interleaved(7, { full: await contender(1_000_000), empty: await contender(0) });
  const row = (measure, unit, key, target?): Result => {
    return { measure, unit, millrace: full[key], peer: { name: 'no backlog', value: empty[key] }, target };
  };
  return [
    row('Sending', 'messages/s', 'sending', { atLeast: 0.9 }),
    row('Relaying', 'messages/s', 'rate', { atLeast: 0.9 }),
    row('Processor time in relaying', 'µs/message', 'cpu'),
    row('Depths and the first 100 messages', 'ms', 'looking', { atMost: 1.1 }),
    row('Peak memory', 'MB', 'memory', { atMost: 1.1 }),
  ];
}
