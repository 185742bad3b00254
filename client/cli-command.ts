import type { ExtensionContext } from 'vscode';

export interface CliCommand {
  readonly command: string;
  readonly args: string[];
  readonly env: Record<string, string>;
}

/** How to start the bundled `millrace` on the editor's own Node, so that users need none installed. */
export function cliCommand(context: ExtensionContext, ...args: string[]): CliCommand {
  return {
    command: process.execPath,
    args: [context.asAbsolutePath('dist/cli.js'), ...args],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  };
}
