import { touches, type Span } from '../../language/source/span.ts';
import { estateNavigation } from '../enactor/navigation.ts';
import { atCursor, type Cursor, type Feature } from '../feature.ts';
import { mentionAt, type Mention } from '../symbols/mentions.ts';
import { declarationsOf, directionOf, distinct, referencesTo } from '../symbols/occurrences.ts';

export const definition: Feature = (server) => {
  const estate = estateNavigation(server);
  server.connection.onDefinition(
    estate.definition(
      atCursor(server, (cursor) => {
        const mention = mentionAt(cursor.file, cursor.offset);
        if (!mention) return anchorsAt(cursor).map((anchor) => cursor.document.locationOf(anchor));
        return targetsOf(mention, cursor).map((each) => server.workspace.document(each.file.path)!.locationOf(each));
      }),
    ),
  );
  return { definitionProvider: true };
};

/** No one declares a queue, so the way leads to its other end. */
function targetsOf(mention: Mention, { project }: Cursor): Mention[] {
  const direction = directionOf(mention);
  if (!direction) return distinct(declarationsOf(mention, project));
  const wanted = direction === 'send' ? 'receive' : 'send';
  return referencesTo(mention, project).filter((each) => directionOf(each) === wanted);
}

/** The latest `&name` before the `*name` at the cursor. */
function anchorsAt({ file: { text }, offset }: Cursor): Span[] {
  const marks = Array.from(text.matchAll(/(?<![^\s,[{])[&*][^\s,[\]{}]+/g), ({ 0: word, index }) => ({
    word,
    start: index,
    end: index + word.length,
  }));
  const alias = marks.find((mark) => mark.word.startsWith('*') && touches(mark, offset));
  return marks.filter(({ word, start }) => alias && start < offset && word === `&${alias.word.slice(1)}`).slice(-1);
}
