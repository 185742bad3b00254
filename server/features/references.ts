import { DocumentHighlightKind } from 'vscode-languageserver/node';
import { estateNavigation } from '../enactor/navigation.ts';
import { atCursor, type Feature } from '../feature.ts';
import { isDeclaration, mentionAt } from '../symbols/mentions.ts';
import { referencesTo } from '../symbols/occurrences.ts';

export const references: Feature = (server) => {
  const estate = estateNavigation(server);
  server.connection.onReferences(
    estate.references(
      atCursor(server, ({ file, project, offset }, { context }) => {
        const mention = mentionAt(file, offset);
        return (mention ? referencesTo(mention, project) : [])
          .filter((each) => context.includeDeclaration || !isDeclaration(each))
          .map((each) => server.workspace.document(each.file.path)!.locationOf(each));
      }),
    ),
  );
  server.connection.onDocumentHighlight(
    estate.highlights(
      atCursor(server, ({ document, file, project, offset }) => {
        const mention = mentionAt(file, offset);
        // The cursor moves often, so other files are not searched.
        return (mention ? referencesTo(mention, { ...project, files: [file] }) : []).map((each) => ({
          range: document.rangeOf(each),
          kind: isDeclaration(each) ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
        }));
      }),
    ),
  );
  return { referencesProvider: true, documentHighlightProvider: true };
};
