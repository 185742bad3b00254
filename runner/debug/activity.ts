import { addressOf, isFlow, isStep, partsOfFlow } from '../../language/flow/parts.ts';
import { defaultDeadLetter } from '../../language/flow/triggers/queue.ts';
import type { Generation } from '../engine/generation.ts';
import type { Sent } from '../engine/observer.ts';
import { lineOfPart } from './paths.ts';
import type { Activity } from './protocol.ts';
import type { TraceListener } from './recorder.ts';
import { consumedName } from './stepping.ts';
import type { Moment, RunTrace, Thread } from './trace.ts';

const interval = 300;
/** An acknowledgement follows its run, so queues are counted once more when all has gone quiet. */
const reportsAfterChange = 2;
/** A computed name may make any number of queues. */
const mostQueues = 100;

/** Counts what each part has done, and reports it with the queues' depths. An idle runner asks its brokers nothing. */
export class ActivityMeter implements TraceListener {
  readonly #report: (activity: Activity) => void;
  /** By address, so that they outlast a reload. */
  readonly #tallies = new Map<string, { count: number; failures: number }>();
  /** By connector. */
  readonly #queues = new Map<string, Set<string>>();
  #generation: Generation | undefined;
  #reportsLeft = 0;

  constructor(report: (activity: Activity) => void) {
    this.#report = report;
  }

  follow(generation: Generation | undefined): void {
    if (!generation) return;
    this.#generation = generation;
    this.#queues.clear();
    for (const flow of generation.flows.values()) {
      const { queue, topic } = flow.model.trigger ?? {};
      const consumer = queue ?? topic;
      if (!consumer) continue;
      const name = topic ? (topic.subscription ?? flow.name) : consumedName(consumer, generation);
      for (const each of [name, consumer.deadLetter ?? defaultDeadLetter(name)]) this.#know(consumer.connector, each);
    }
    this.changed();
  }

  changed(): void {
    if (this.#reportsLeft === 0) this.#reportSoon();
    this.#reportsLeft = reportsAfterChange;
  }

  runStarted(): void {
    this.changed();
  }

  left({ part, attempts, failure }: Moment): void {
    if (attempts > 0 || failure || !isStep(part)) this.#count(addressOf(part), 1, failure && !isFlow(part) ? 1 : 0);
  }

  /** A flow's failures are its failed runs. One with bad params has not been counted yet. */
  runEnded({ outcome, frame, moments, forgotten }: RunTrace): void {
    const hasOpened = forgotten > 0 || moments[0]?.part === frame.flow.model;
    if (outcome?.failure) this.#count(addressOf(frame.flow.model), hasOpened ? 0 : 1, 1);
  }

  threadEnded({ frame, origin }: Thread): void {
    // An async step was counted when it started.
    if (frame.kind === 'async' && origin?.failure) this.#count(addressOf(origin.part), 0, 1);
    this.changed();
  }

  sending(_: Moment, { send }: Sent): void {
    if (send?.to.kind === 'queue') this.#know(send.connector.name, send.to.name);
  }

  #count(address: string, count: number, failures: number): void {
    const tally = this.#tallies.get(address);
    if (tally) {
      tally.count += count;
      tally.failures += failures;
    } else this.#tallies.set(address, { count, failures });
    this.changed();
  }

  #know(connector: string, queue: string): void {
    const known = this.#queues.get(connector) ?? new Set();
    if (known.size < mostQueues) this.#queues.set(connector, known.add(queue));
  }

  #reportSoon(): void {
    setTimeout(async () => {
      const queues = await this.#depths();
      this.#report({ steps: this.#steps(), queues });
      if (--this.#reportsLeft > 0) this.#reportSoon();
    }, interval);
  }

  #steps(): Activity['steps'] {
    return [...(this.#generation?.flows.values() ?? [])]
      .flatMap(({ model }) => partsOfFlow(model))
      .flatMap((part) => {
        const tally = this.#tallies.get(addressOf(part));
        return tally ? { ...lineOfPart(part), ...tally } : [];
      });
  }

  async #depths(): Promise<Activity['queues']> {
    const lists = [...this.#queues].map(async ([connector, known]) => {
      const listed = await (await this.#generation?.connector('queue', connector))?.list([...known]);
      return (listed ?? []).flatMap(({ name, depth }) => (depth === null ? [] : { connector, name, depth }));
    });
    // A broker that is down has no depths, and the log says why.
    return (await Promise.allSettled(lists)).flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
  }
}
