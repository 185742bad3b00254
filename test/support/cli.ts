import { builtFile } from './built.ts';
import { runProcess, TestProcess, type Ended, type ProcessOptions } from './processes.ts';

export { temporaryFolder as makeProject, writeFiles } from './temporary.ts';

/** Runs the built `millrace` to its end. */
export function runCli(args: readonly string[], options?: Parameters<typeof runProcess>[2]): Promise<Ended> {
  return runProcess(process.execPath, [builtFile('cli.js'), ...args], options);
}

/** Starts the built `millrace` and leaves it running, as for `lsp` and `dap`. */
export function startCli(args: readonly string[], options?: ProcessOptions): TestProcess {
  return new TestProcess(process.execPath, [builtFile('cli.js'), ...args], options);
}

export interface Runner extends TestProcess {
  /** The first listener's URL, with no `/` at its end; empty if nothing listens. */
  readonly url: string;
  readonly urls: readonly string[];
}

/** Starts `millrace run PROJECT --port 0`, and waits until it is ready. */
export function startRunner(
  project: string,
  { args = [], ...options }: ProcessOptions & { args?: readonly string[] } = {},
): Promise<Runner> {
  return whenReady(startCli(['run', project, '--port', '0', ...args], options));
}

export async function whenReady(runner: TestProcess): Promise<Runner> {
  const line = await runner.waitForLine(/\bready\b/);
  const urls = (line.match(/https?:\/\/[^\s",]+/g) ?? []).map((url) => url.replace(/\/$/, ''));
  return Object.assign(runner, { url: urls[0] ?? '', urls });
}
