import { execFile } from 'node:child_process';
import { CancellationError, type CancellationToken, type ExtensionContext } from 'vscode';
import { cliCommand } from './cli-command.ts';

export interface CliOptions {
  readonly input?: string | Uint8Array;
  readonly token?: CancellationToken;
}

/** Runs the bundled `millrace` and gives what it prints. If it prints nothing, it rejects with what it complained of. */
export function cliText(
  context: ExtensionContext,
  args: readonly string[],
  { input, token }: CliOptions = {},
): Promise<string> {
  const { command, args: all, env } = cliCommand(context, ...args);
  return new Promise<string>((resolve, reject) => {
    const child = execFile(command, all, { env, maxBuffer: Infinity }, (error, stdout, stderr) => {
      cancelling?.dispose();
      if (stdout.trim() && !token?.isCancellationRequested) resolve(stdout);
      else
        reject(token?.isCancellationRequested ? new CancellationError() : new Error(stderr.trim() || error?.message));
    });
    const cancelling = token?.onCancellationRequested(() => child.kill());
    child.stdin?.end(input);
  });
}

export async function cliJson<T>(...args: Parameters<typeof cliText>): Promise<T> {
  return JSON.parse(await cliText(...args));
}
