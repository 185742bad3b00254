import { estateQueues } from '../../language/enactor/locate.ts';
import { addressOf, isFlow, isStep, partsOfFlow } from '../../language/flow/parts.ts';
import { defaultDeadLetter } from '../../language/flow/triggers/queue.ts';
import type { Generation } from '../engine/generation.ts';
import type { Observer, Sent } from '../engine/observer.ts';
import { positionOf } from '../engine/place.ts';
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

const queueConnectorAddress = (id: string) => `queue connector ${id}`;

/** Counts what each part has done, and reports it with the queues' depths. An idle runner asks its brokers nothing. */
export class ActivityMeter implements TraceListener {
  readonly #report: (activity: Activity) => void;
  /** By address, so that they outlast a reload. */
  readonly #tallies = new Map<string, { count: number; failures: number }>();
  /** By connector. */
  readonly #queues = new Map<string, Set<string>>();
  #generation: Generation | undefined;
  #reportsLeft = 0;

  /** Queue connectors work outside any run, so the recorder hears nothing of them. */
  readonly observer: Observer = {
    forwarded: (id, count, sends) => {
      for (const { connector, to } of sends) this.#know(connector.name, to.name);
      this.#count(queueConnectorAddress(id), count, count === 0 ? 1 : 0);
    },
  };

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
    const { project, estateOptions } = generation;
    const isRun = (device: string) => device === (estateOptions.device ?? device);
    const links = project.estate?.links.map((link) => ({ ...link, devices: link.devices.filter(isRun) }));
    for (const { connector, name } of estateQueues(project, links)) this.#know(connector, name);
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
      this.#report({ steps: [...this.#steps(), ...this.#processes()], queues });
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

  /** A diagram's queue connectors, and its applications with the runs of the flows on their inputs. */
  #processes(): Activity['steps'] {
    const flows = [...(this.#generation?.flows.values() ?? [])].map(({ model }) => model);
    const byApplication = Map.groupBy(flows, ({ trigger }) => trigger?.input?.application);
    return [...(this.#generation?.project.estate?.byId.PROCESS.values() ?? [])].flatMap(({ id, file, element }) => {
      const addresses = byApplication.get(id)?.map(addressOf) ?? [queueConnectorAddress(id)];
      const tallies = addresses.flatMap((address) => this.#tallies.get(address) ?? []);
      if (tallies.length === 0) return [];
      const sum = (key: 'count' | 'failures') => tallies.reduce((total, tally) => total + tally[key], 0);
      return {
        file: file.path,
        line: positionOf(file, element).line - 1,
        count: sum('count'),
        failures: sum('failures'),
      };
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
