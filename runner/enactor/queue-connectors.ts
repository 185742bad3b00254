import { queueVariablesOf } from '../../language/enactor/bindings.ts';
import { fieldOf, labelOf } from '../../language/enactor/diagram.ts';
import { propertyOf, resolved, wholeNumber } from '../../language/enactor/evaluate.ts';
import { messageOf } from '../engine/failure.ts';
import type { Generation } from '../engine/generation.ts';
import { Semaphore } from '../engine/semaphore.ts';
import type { Triggers } from '../triggers/triggers.ts';
import { compileMove } from './move.ts';
import { Poller } from './poller.ts';
import { compileQueueName } from './queue-name.ts';
import { wiringOf, type Wire, type Wiring } from './wiring.ts';

const defaults = { pollInterval: 30_000, batchSize: 10, threads: 5 };
/** The most that a broker hands out at once. */
const largestBatch = 65_535;

/** Every queue connector of the diagram, on each device type that is being run. */
export async function prepareQueueConnectors(generation: Generation): Promise<Triggers> {
  const wiring = await wiringOf(generation);
  const { estate } = wiring;
  const count = wholeNumber(propertyOf(estate, 'QueueConnector.NumberOfThreads'), 1) ?? defaults.threads;
  const threads = new Map(estate.devices.map((device) => [device, new Semaphore(count)]));
  // A device's connector may be a server that other runners send to, whether or not anything here uses it.
  const { device: only } = generation.estateOptions;
  for (const device of only === undefined ? estate.devices : [only]) await generation.connector('queue', device);
  const pollers: Poller[] = [];
  for (const source of wiring.wiresOf(estate.links.filter(({ kind }) => kind === 'poll'))) {
    const poller = await pollerFor(wiring, source, threads.get(source.device)!);
    if (poller) pollers.push(poller);
  }
  return {
    async open() {
      await Promise.all(pollers.map((poller) => poller.open()));
      return [];
    },
    close: async () => void (await Promise.all(pollers.map((poller) => poller.close()))),
  };
}

async function pollerFor(wiring: Wiring, source: Wire, threads: Semaphore): Promise<Poller | undefined> {
  const { estate, generation } = wiring;
  const item = source.link.to!;
  const title = `${labelOf(item)} on ${source.device}`;
  const forwards = estate.linksAt(item).filter(({ kind }) => kind === 'forward');
  const targets = wiring.wiresOf(forwards).filter(({ device }) => device === source.device);
  if (targets.length === 0) return undefined;
  let queue: string;
  try {
    queue = compileQueueName(source.link, estate)(() => undefined);
  } catch (error) {
    const cause = queueVariablesOf(source.link).length > 0 ? "Its source's name has a variable." : messageOf(error);
    generation.runtime.log('warn', `${title} does not run. ${cause}`);
    return undefined;
  }
  const connector = await generation.connector('queue', source.connector);
  const setting = (tag: string) => wholeNumber(resolved(fieldOf(item, tag), estate), 1);
  return new Poller(generation.runtime, {
    title,
    connector,
    queue,
    threads,
    interval: generation.estateOptions.poll ?? setting('pollInterval') ?? defaults.pollInterval,
    batchSize: Math.min(setting('batchSize') ?? defaults.batchSize, largestBatch),
    move: await compileMove(wiring, source, connector, targets),
  });
}
