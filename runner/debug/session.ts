import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { messageOf } from '../engine/failure.ts';
import type { Generation } from '../engine/generation.ts';
import { findingLine } from '../host/finding.ts';
import { reloadAndReport, reportFindings } from '../host/reloading.ts';
import { Runner } from '../host/runner.ts';
import { BlockedError } from '../host/verdict.ts';
import { watchProject } from '../host/watch.ts';
import { ActivityMeter } from './activity.ts';
import { Connection, QuietError } from './connection.ts';
import { consoleSink } from './console-output.ts';
import { capabilities, Debugger } from './debugger.ts';
import type { LaunchArguments } from './protocol.ts';
import { Recorder } from './recorder.ts';

/** VS Code kills the adapter two seconds after it has asked it to stop. */
const timeToStop = 1500;

/** The debug adapter, on standard input and output. The flows run in its own process, so they cannot outlive it. */
export function serve(): void {
  new Session().connection.start(process.stdin, process.stdout);
}

class Session {
  readonly connection = new Connection(() => void this.#exit(0));
  readonly #recorder = new Recorder();
  readonly #debugger = new Debugger(this.connection, this.#recorder);
  readonly #activity = new ActivityMeter((activity) => this.connection.notify('millrace/activity', activity));
  readonly #configured = Promise.withResolvers<void>();
  #runner: Runner | undefined;
  #stopping: Promise<unknown> | undefined;

  constructor() {
    this.connection.handle({
      initialize: (args: Dap.InitializeRequestArguments) => {
        this.connection.base.line = args.linesStartAt1 === false ? -1 : 0;
        this.connection.base.column = args.columnsStartAt1 === false ? -1 : 0;
        setImmediate(() => this.connection.notify('initialized'));
        return capabilities;
      },
      configurationDone: () => this.#configured.resolve(),
      launch: (args: LaunchArguments) => this.#launch(args),
      disconnect: async () => {
        await this.#stop();
        setImmediate(() => void this.#exit(0));
      },
    });
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void this.#exit(0));
  }

  #launch(args: LaunchArguments): void {
    const { controller, clock } = this.#debugger;
    const { program = '.', env, port, data, proceed, noDebug } = args;
    if (noDebug) controller.detach();
    controller.stopsOnEntry = args.stopOnEntry === true;
    this.#recorder.listeners.push(this.#activity);
    const observers = [
      this.#recorder,
      controller,
      { loaded: (generation: Generation) => this.#activity.follow(generation) },
    ];
    try {
      this.#runner = new Runner({
        path: program,
        environment: env || undefined,
        port,
        data,
        proceed,
        clock,
        observers,
        sink: consoleSink(this.connection),
      });
    } catch (error) {
      throw error instanceof BlockedError ? this.#blocked(error) : error;
    }
    void this.#start(this.#runner, noDebug ? undefined : this.#configured.promise);
  }

  /** Breakpoints are set first, so that start-up flows can stop at them. */
  async #start(runner: Runner, configured: Promise<void> | undefined): Promise<void> {
    await configured;
    const { project } = runner.verdict;
    reportFindings(runner);
    try {
      const urls = await runner.start();
      watchProject(project.folder, () => void this.#reload(runner));
      this.connection.notify('output', { category: 'stdout', output: `${['ready', ...urls].join(' ')}\n` });
      this.connection.notify('millrace/ready', { urls, isReload: false });
    } catch (error) {
      if (this.#stopping) return;
      this.connection.notify('output', {
        category: 'important',
        output: `${runner.runtime.secrets.mask(messageOf(error))}\n`,
      });
      await this.#stop();
      this.connection.notify('exited', { exitCode: 1 });
      this.connection.notify('terminated');
    }
  }

  async #reload(runner: Runner): Promise<void> {
    await this.#debugger.rebindBreakpoints();
    const urls = await reloadAndReport(runner);
    if (urls) this.connection.notify('millrace/ready', { urls, isReload: true });
    else this.connection.notify('millrace/reloadRefused', {});
  }

  #blocked({ verdict: { errors, canProceed }, message }: BlockedError): Error {
    this.connection.notify('millrace/blocked', { errors, canProceed });
    return new QuietError([message, ...errors.map(findingLine)].join('\n'));
  }

  #stop(): Promise<unknown> {
    // Runs are cancelled before they are let go, so that a paused one does nothing more.
    this.#stopping ??= Promise.race([
      this.#runner?.stop(false),
      new Promise((resolve) => setTimeout(resolve, timeToStop)),
    ]);
    this.#debugger.controller.detach();
    return this.#stopping;
  }

  async #exit(code: number): Promise<void> {
    await this.#stop();
    process.stdout.write('', () => process.exit(code));
  }
}
