import type { LogLevel } from '../engine/log.ts';
import { findingLine } from '../host/finding.ts';
import { reloadAndReport, reportFindings } from '../host/reloading.ts';
import { Runner } from '../host/runner.ts';
import { BlockedError } from '../host/verdict.ts';
import { watchProject } from '../host/watch.ts';
import { createMonitoring, type Monitoring, type MonitoringFlags } from '../monitoring/monitoring.ts';
import { terminalSink, type logFormats } from './log-output.ts';

export interface RunFlags extends MonitoringFlags {
  readonly env?: string;
  readonly port?: number;
  readonly host?: string;
  readonly data?: string;
  readonly device?: string;
  readonly poll?: number;
  readonly watch?: boolean;
  readonly proceed?: boolean;
  readonly logFormat: (typeof logFormats)[number];
  readonly logLevel: LogLevel;
}

/** Runs a project until a signal stops it. Gives the exit code. */
export async function run(path: string, flags: RunFlags): Promise<number> {
  const monitoring = await createMonitoring(flags);
  try {
    const runner = checkedRunner(path, flags, monitoring);
    if (!runner) return 1;
    await monitoring.open(runner);
    await runUntilStopped(runner, flags);
    return 0;
  } finally {
    await monitoring.close();
  }
}

async function runUntilStopped(runner: Runner, flags: RunFlags): Promise<void> {
  const { project } = runner.verdict;
  const { log } = runner.runtime;
  reportFindings(runner);

  const { promise: stopped, resolve } = Promise.withResolvers<void>();
  let signals = 0;
  const onSignal = () => {
    log(
      'info',
      signals === 0
        ? 'Stopping once the runs in flight have ended. A second Ctrl+C cancels them.'
        : 'Cancelling the runs in flight.',
    );
    resolve(runner.stop(signals++ === 0));
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);

  try {
    const urls = await runner.start();
    if (signals === 0) process.nextTick(() => console.log(readyLine(urls, flags)));
  } catch (error) {
    await runner.stop(false);
    throw error;
  }
  const stopWatching = flags.watch
    ? watchProject(
        project.folder,
        () => void reloadAndReport(runner),
        () => runner.verdict.project,
      )
    : undefined;
  // With no listener, timer or broker, nothing else would keep Node from exiting.
  const keepAlive = setInterval(() => undefined, 2 ** 30);
  await stopped;
  stopWatching?.();
  clearInterval(keepAlive);
}

function readyLine(urls: readonly string[], { logFormat }: RunFlags): string {
  const message = ['ready', ...urls].join(' ');
  return logFormat === 'json'
    ? JSON.stringify({ time: new Date().toISOString(), level: 'info', message, urls })
    : message;
}

function checkedRunner(
  path: string,
  { env, port, host, data, device, poll, proceed, logFormat, logLevel }: RunFlags,
  { observers }: Monitoring,
): Runner | undefined {
  try {
    return new Runner({
      path,
      environment: env,
      port,
      host,
      data,
      device,
      poll,
      proceed,
      observers,
      sink: terminalSink(logFormat, logLevel),
    });
  } catch (error) {
    if (!(error instanceof BlockedError)) throw error;
    const { errors, canProceed } = error.verdict;
    for (const each of errors) console.error(findingLine(each));
    console.error(
      `${error.message} Nothing was started.${canProceed ? ' Add --proceed to run the flows that have none.' : ''}`,
    );
    return undefined;
  }
}
