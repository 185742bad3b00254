import { isWritten } from '../../language/flow/model.ts';
import { limits } from '../../language/limits.ts';
import type { Project } from '../../language/project/project.ts';
import type { EstateOptions, Generation } from '../engine/generation.ts';
import { createRuntime, type Runtime, type RuntimeOptions } from '../engine/runtime.ts';
import { DataFolder, dataFolderPath } from './data-folder.ts';
import { Deployment } from './deployment.ts';
import { readEnvironment } from './environment.ts';
import { loadProject, requireDevice } from './load-project.ts';
import { BlockedError, judge, type Verdict } from './verdict.ts';

export interface RunnerOptions extends Omit<RuntimeOptions, 'dataFolder'>, Pick<EstateOptions, 'device' | 'poll'> {
  /** A project's folder, or a file. */
  readonly path: string;
  readonly environment?: string | undefined;
  readonly port?: number | undefined;
  /** For listeners that name no `host`. */
  readonly host?: string | undefined;
  readonly data?: string | undefined;
  /** Runs the sound flows although others have errors. */
  readonly proceed?: boolean | undefined;
}

/** A running project, as `millrace run` and the debugger drive it. Starts, reloads and stops take turns. */
export class Runner {
  readonly runtime: Runtime;
  readonly #options: RunnerOptions;
  readonly #dataFolder: DataFolder;
  /** The current one, and older ones whose runs are finishing. */
  readonly #live = new Map<Deployment, Promise<void> | undefined>();
  #current: Deployment | undefined;
  #verdict: Verdict;
  #turn: Promise<unknown> = Promise.resolve();
  #isOpen = false;
  #isStopping = false;

  /** Reads and checks the project. Throws a `BlockedError` if it cannot run. */
  constructor(options: RunnerOptions) {
    this.#options = options;
    this.#verdict = this.#load(() => options.proceed === true);
    this.#dataFolder = new DataFolder(dataFolderPath(this.#verdict.project.folder, options.data));
    this.runtime = createRuntime({ ...options, dataFolder: () => this.#dataFolder.claim() });
  }

  /** Of the version that is running. */
  get verdict(): Verdict {
    return this.#verdict;
  }

  get generation(): Generation | undefined {
    return this.#current?.generation;
  }

  /** Why it is not ready for work. */
  get obstacles(): string[] {
    if (this.#isStopping) return ['stopping'];
    if (!this.#isOpen) return ['starting'];
    return (this.generation?.connections ?? []).flatMap(({ problem }) =>
      problem ? this.runtime.secrets.mask(problem) : [],
    );
  }

  /** Gives the listeners' URLs once all triggers are open. If it fails, `stop` tidies up. */
  start(): Promise<string[]> {
    return this.#inTurn(async () => {
      const deployment = (this.#current = await this.#prepare(this.#verdict));
      await deployment.subscribe();
      await deployment.runStartupFlows();
      const urls = this.#isStopping ? [] : await deployment.open();
      this.#isOpen = true;
      return urls;
    });
  }

  /** Swaps in the files as they are now. If that throws, the last good version goes on running. */
  reload(): Promise<string[]> {
    return this.#inTurn(async () => {
      if (this.#isStopping) return [];
      const running = this.#verdict;
      // Proceeding past some errors is no reason to let a slip of the keyboard take down a flow that works.
      const verdict = this.#load((next) => next.faultyFlows.isSubsetOf(running.faultyFlows), running.project);
      const next = await this.#prepare(verdict);
      try {
        const urls = await this.#swapTo(next);
        this.#verdict = verdict;
        return urls;
      } catch (error) {
        await this.#swapTo(await this.#prepare(running));
        throw error;
      }
    });
  }

  /** Closes the triggers and waits for the runs. Without `isGraceful` they are cancelled and rolled back at once. */
  stop(isGraceful: boolean): Promise<void> {
    this.#isStopping = true;
    const cancelAll = () => this.#live.forEach((_, deployment) => deployment.cancel());
    if (!isGraceful) cancelAll();
    // A start-up flow holds the turn, so its grace is counted from here.
    const stopTimer = this.runtime.clock.after(limits.shutdownGrace.value, cancelAll);
    return this.#inTurn(async () => {
      if (!isGraceful) cancelAll();
      await this.#retireCurrent();
      await Promise.all(this.#live.values());
      await this.#dataFolder.release();
    }).finally(stopTimer);
  }

  #load(mayProceed: (verdict: Verdict) => boolean, previous?: Project): Verdict {
    const { path, environment, device } = this.#options;
    const verdict = judge(loadProject(path, { environment, previous: previous?.files }));
    if (verdict.errors.length > 0 && !(verdict.canProceed && mayProceed(verdict))) throw new BlockedError(verdict);
    if (device !== undefined) requireDevice(verdict.project, device);
    return verdict;
  }

  async #prepare({ project, faultyFlows }: Verdict): Promise<Deployment> {
    const input = { project: withAddresses(project, this.#options), env: readEnvironment(project.folder), faultyFlows };
    const { device, poll } = this.#options;
    const deployment = await Deployment.prepare(this.runtime, { ...input, estateOptions: { device, poll } });
    this.#live.set(deployment, undefined);
    return deployment;
  }

  async #swapTo(next: Deployment): Promise<string[]> {
    await this.#retireCurrent(next);
    await next.subscribe();
    return next.open();
  }

  async #retireCurrent(successor?: Deployment): Promise<void> {
    const old = this.#current;
    this.#current = successor;
    if (!old) return;
    await old.close(successor);
    this.#live.set(
      old,
      old.finish(limits.shutdownGrace.value).finally(() => this.#live.delete(old)),
    );
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => undefined);
    return done;
  }
}

/** `--port N` moves the main listener: `api` if a flow uses it, else the first in use. Port 0 frees them all. */
function withAddresses(project: Project, { port, host }: RunnerOptions): Project {
  if (port === undefined && host === undefined) return project;
  const used = [...project.flows.values()].flatMap((flow) =>
    flow.exclude ? [] : (flow.trigger?.http?.connector ?? []),
  );
  const main = used.includes('api') ? 'api' : (used[0] ?? 'api');
  const connectors = new Map(project.connectors);
  for (const [name, connector] of connectors) {
    if (connector.type !== 'listener') continue;
    connectors.set(name, {
      ...connector,
      ...(port !== undefined && (port === 0 || name === main) && { port }),
      ...(host !== undefined && !isWritten(connector, 'host') && { host }),
    });
  }
  return { ...project, connectors };
}
