import {
  CompletionItemKind as Kind,
  InsertTextFormat,
  InsertTextMode,
  type CompletionItem,
  type CompletionParams,
} from 'vscode-languageserver/node';
import { completionsAt } from '../completion/complete.ts';
import type { Completions, Suggestion } from '../completion/suggestion.ts';
import { estateCursorAt } from '../enactor/context.ts';
import { xmlCompletions } from '../enactor/xml-completion.ts';
import { atCursor, type Cursor, type Feature } from '../feature.ts';
import type { Document } from '../workspace/document.ts';

const kinds: Partial<Record<Suggestion['kind'], Kind>> = {
  key: Kind.Property,
  value: Kind.EnumMember,
  snippet: Kind.Snippet,
  function: Kind.Function,
  field: Kind.Field,
  keyword: Kind.Keyword,
  flow: Kind.Function,
  step: Kind.Reference,
  connector: Kind.Interface,
  auth: Kind.Interface,
  paramSet: Kind.Struct,
  constant: Kind.Constant,
  queue: Kind.Event,
  topic: Kind.Event,
};

export const completion: Feature = (server) => {
  const { snippetSupport, labelDetailsSupport } = server.client.textDocument?.completion?.completionItem ?? {};

  function itemsOf(document: Document, { span, suggestions }: Completions): CompletionItem[] {
    return suggestions.map(
      ({ label, kind, detail, documentation, text, snippet, reachesBack }, index): CompletionItem => {
        const start = span.start - (reachesBack ?? 0);
        const asSnippet = snippetSupport ? snippet : undefined;
        return {
          label,
          kind: kinds[kind] ?? Kind.Variable,
          sortText: String(index).padStart(5, '0'),
          textEdit: document.editOf({ start, end: span.end, text: asSnippet ?? text ?? label }),
          insertTextMode: InsertTextMode.asIs,
          ...(asSnippet && { insertTextFormat: InsertTextFormat.Snippet }),
          ...(reachesBack && { filterText: document.text.slice(start, span.start) + label }),
          ...(detail && (labelDetailsSupport ? { labelDetails: { description: detail } } : { detail })),
          ...(documentation && { documentation: { kind: 'markdown', value: documentation } }),
        };
      },
    );
  }

  const inYaml = atCursor(server, (cursor, { context }: CompletionParams) => {
    const completions = completionsAt(cursor);
    return context?.triggerCharacter && !isInvited(cursor, completions) ? [] : itemsOf(cursor.document, completions);
  });
  server.connection.onCompletion((params) => {
    const cursor = estateCursorAt(server.workspace, params);
    if (cursor?.file?.kind !== 'diagram') return inYaml(params);
    const completions = xmlCompletions(cursor.estate, cursor.file, cursor.offset);
    const typed = params.context?.triggerCharacter;
    return typed && typed !== '<' && !(completions.inExpression && typed !== ' ')
      ? []
      : itemsOf(cursor.document, completions);
  });
  return { completionProvider: { triggerCharacters: ['.', '{', ' ', '<'] } };
};

/** A list that opens unasked takes the next Enter, so it opens only where a choice is due. */
function isInvited({ file, offset }: Cursor, { inExpression }: Completions): boolean {
  return (inExpression ? /(?:\$\{|\.)$/ : /[:-] $/).test(file.text.slice(Math.max(0, offset - 2), offset));
}
