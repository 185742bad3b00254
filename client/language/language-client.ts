import { SnippetString, type CompletionItem, type ExtensionContext } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { cliCommand } from '../cli-command.ts';
import { environmentChoice } from './environment.ts';
import { whenNeeded } from './when-needed.ts';

/** Starts the language server. The client holds requests back until the server is ready. */
export function startLanguageClient(context: ExtensionContext): LanguageClient {
  const { command, args, env } = cliCommand(context, 'lsp');
  const client = new LanguageClient(
    'millrace',
    'Millrace',
    { command, args, options: { env } },
    {
      // Other schemes hold old versions, as in a diff, which are no part of a project.
      documentSelector: [
        ...['file', 'untitled'].map((scheme) => ({ language: 'millrace', scheme })),
        { language: 'xml', scheme: 'file' },
      ],
      initializationOptions: () => environmentChoice(context),
      middleware: {
        async provideCompletionItem(document, position, trigger, token, next) {
          const items = await next(document, position, trigger, token);
          return Array.isArray(items) ? items.map(leadingOn) : items;
        },
      },
    },
  );
  context.subscriptions.push(client);
  // The client itself tells the user of a failure to start.
  context.subscriptions.push(whenNeeded(() => client.start().catch(() => undefined)));
  return client;
}

/** After a key, the list opens again for its value; after a function, its signature shows. LSP has no word for this. */
function leadingOn(item: CompletionItem): CompletionItem {
  const text = item.insertText instanceof SnippetString ? item.insertText.value : (item.insertText ?? '');
  if (text.endsWith('($0)'))
    item.command = { title: 'Show the signature', command: 'editor.action.triggerParameterHints' };
  else if (/(?:\s|\$0 ?[}\]])$/.test(text))
    item.command = { title: 'Suggest', command: 'editor.action.triggerSuggest' };
  return item;
}
