import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { sourcesOf } from '../../../language/enactor/project-estate.ts';
import { markersIn, offlineDevices } from '../../enactor/offline.ts';
import { messageOf } from '../../engine/failure.ts';
import { dataFolderPath } from '../../host/data-folder.ts';
import { watchProject } from '../../host/watch.ts';
import { browse } from './messages.ts';
import { summaryOf } from './output.ts';
import { ProjectQueues, type ProjectFlags } from './project-queues.ts';
import type { BrowseRequest, ConnectorState, WatchMessage, WatchState } from './protocol.ts';

const intervals = { embedded: 250, remote: 2000, reopen: 1000, retry: 3000 };
/** Where counting is slow, as when it means reading the messages, the broker gets this many times as long to itself. */
const restFactor = 10;

/** Reports the depths of a project's queues whenever they change, and follows changes to its files. */
export class Watcher {
  readonly #flags: ProjectFlags;
  readonly #report: (state: WatchState) => void;
  #queues: ProjectQueues | undefined;
  #connectors = new Map<string, ConnectorState>();
  #problem: string | undefined;
  #reported = '';

  constructor(flags: ProjectFlags, report: (state: WatchState) => void) {
    this.#flags = flags;
    this.#report = report;
  }

  /** Never ends. */
  async run(): Promise<never> {
    while (!(await this.#open())) await pause(intervals.retry);
    const { folder } = this.#queues!.project;
    let isStale = false;
    watchProject(
      folder,
      () => (isStale = true),
      () => this.#queues!.project,
    );
    // The first run makes the data folder, and users delete it to start afresh.
    const data = dataFolderPath(folder, this.#flags.data);
    const identity = () => {
      const stats = statSync(data, { throwIfNoEntry: false });
      return stats && `${stats.ino} ${stats.birthtimeMs}`;
    };
    for (let opened = identity(); ; await pause(intervals.reopen)) {
      if (!isStale && identity() === opened) continue;
      [isStale, opened] = [false, identity()];
      await this.#open();
    }
  }

  async answer({ ticket, limit, ...queue }: BrowseRequest): Promise<WatchMessage> {
    const queues = this.#queues;
    try {
      return { ticket, messages: queues ? (await browse(queues, queue, limit)).map(summaryOf) : [] };
    } catch (error) {
      return { ticket, messages: [], problem: queues!.explain(error) };
    }
  }

  async #open(): Promise<boolean> {
    try {
      const queues = await ProjectQueues.open(this.#flags);
      const names = queues.connectorNames(this.#flags.connector);
      const [old, before] = [this.#queues, this.#connectors];
      this.#queues = queues;
      this.#problem = undefined;
      await old?.close();
      const waiting = (name: string) => ({ name, type: queues.project.connectors.get(name)?.type ?? '' });
      this.#connectors = new Map(names.map((name) => [name, before.get(name) ?? waiting(name)]));
      for (const name of names) void this.#follow(queues, name);
      // Most answer at once, and need not be shown as connecting.
      setTimeout(() => this.#reportChanges(), intervals.embedded);
    } catch (error) {
      this.#problem = messageOf(error);
      this.#reportChanges();
    }
    return this.#problem === undefined;
  }

  /** Each connector has its own pace, so one that hangs holds up no other. */
  async #follow(queues: ProjectQueues, name: string): Promise<void> {
    while (queues === this.#queues) {
      const startedAt = performance.now();
      const state = await queues.survey(name);
      if (queues !== this.#queues) return;
      const isFirst = !this.#connectors.get(name)?.queues;
      this.#connectors.set(name, { ...state, ...this.#deviceState(queues, name) });
      this.#reportChanges();
      const rest = isFirst || state.problem ? 0 : restFactor * (performance.now() - startedAt);
      await pause(Math.max(rest, state.type === 'embedded' ? intervals.embedded : intervals.remote));
    }
  }

  #deviceState({ project }: ProjectQueues, name: string): Pick<ConnectorState, 'device'> {
    if (!project.estate?.devices.includes(name)) return {};
    const data = dataFolderPath(project.folder, this.#flags.data);
    return { device: existsSync(data) && offlineDevices(markersIn(data)).has(name) ? 'offline' : 'online' };
  }

  #reportChanges(): void {
    const project = this.#queues?.project;
    const state: WatchState = {
      project: project && {
        name: project.settings?.name ?? basename(project.settings ? project.folder : this.#flags.project),
        files: sourcesOf(project).map(({ path }) => path),
      },
      problem: this.#problem,
      connectors: [...this.#connectors.values()],
    };
    const text = JSON.stringify(state);
    if (text === this.#reported) return;
    this.#reported = text;
    this.#report(state);
  }
}
