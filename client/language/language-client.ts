import type { ExtensionContext } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { cliCommand } from '../cli-command.ts';

/** Starts the language server. The client holds requests back until the server is ready. */
export function startLanguageClient(context: ExtensionContext): LanguageClient {
  const { command, args, env } = cliCommand(context, 'lsp');
  const client = new LanguageClient(
    'millrace',
    'Millrace',
    { command, args, options: { env } },
    { documentSelector: [{ language: 'millrace' }] },
  );
  context.subscriptions.push(client);
  // The client itself tells the user of a failure to start.
  client.start().catch(() => undefined);
  return client;
}
