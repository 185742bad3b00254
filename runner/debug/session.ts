import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { fileKindOf } from '../../language/project/membership.ts';
import { messageOf } from '../engine/failure.ts';
import type { Observer } from '../engine/observer.ts';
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
import { History } from './runs/history.ts';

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
    const { program = '.', env, port, data, proceed, noDebug, tests } = args;
    if (noDebug) controller.detach();
    controller.stopsOnEntry = args.stopOnEntry === true;
    const observers = [this.#recorder, controller, this.#activity.observer];
    // Breakpoints are set first, so that start-up flows can stop at them.
    const configured = noDebug ? Promise.resolve() : this.#configured.promise;
    if (tests || fileKindOf(program) === 'test')
      return void configured.then(() => this.#test(args, noDebug ? [] : observers));
    try {
      this.#runner = new Runner({
        path: program,
        environment: env || undefined,
        port,
        data,
        device: args.device,
        poll: args.poll,
        proceed,
        clock,
        observers,
        sink: consoleSink(this.connection),
      });
    } catch (error) {
      throw error instanceof BlockedError ? this.#blocked(error) : error;
    }
    const runner = this.#runner;
    this.#keepHistory(
      runner,
      configured.then(() => this.#start(runner)),
    );
  }

  #keepHistory(runner: Runner, started: Promise<void>): void {
    const history = new History();
    this.#recorder.listeners.push(this.#activity, history);
    const running = async () => {
      await started;
      if (!runner.generation) throw new Error('The project is not running.');
      return runner.generation;
    };
    this.connection.loadCustom = async () =>
      (await import('./runs/handlers.ts')).runHandlers(history, this.#recorder, running);
  }

  async #start(runner: Runner): Promise<void> {
    reportFindings(runner);
    try {
      const urls = await runner.start();
      watchProject(
        runner.verdict.project.folder,
        () => void this.#reload(runner),
        () => runner.verdict.project,
      );
      this.#activity.follow(runner.generation);
      this.connection.print('stdout', ['ready', ...urls].join(' '));
      this.connection.notify('millrace/ready', { urls, isReload: false });
    } catch (error) {
      if (this.#stopping) return;
      this.connection.print('important', runner.runtime.secrets.mask(messageOf(error)));
      await this.#end(1);
    }
  }

  async #test(args: LaunchArguments, observers: readonly Observer[]): Promise<void> {
    try {
      await this.#end(await (await import('./test-launch.ts')).launchTests(this.connection, args, observers));
    } catch (error) {
      this.connection.print('important', messageOf(error));
      await this.#end(1);
    }
  }

  async #end(exitCode: number): Promise<void> {
    await this.#stop();
    this.connection.notify('exited', { exitCode });
    this.connection.notify('terminated');
  }

  async #reload(runner: Runner): Promise<void> {
    await this.#debugger.rebindBreakpoints();
    const urls = await reloadAndReport(runner);
    this.#activity.follow(runner.generation);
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
