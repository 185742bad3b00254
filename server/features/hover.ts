import { touches } from '../../language/source/span.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import { estateCursorAt } from '../enactor/context.ts';
import { estateNote } from '../enactor/hover.ts';
import { atCursor, type Cursor, type Feature } from '../feature.ts';
import { expressionNote } from '../hover/expressions.ts';
import { nameNote } from '../hover/names.ts';
import type { Note } from '../hover/note.ts';
import { describeField } from '../symbols/describe.ts';
import { entryShapeOf, mapShapeOf } from '../syntax/shapes.ts';
import { slotAt } from '../syntax/slot.ts';

export const hover: Feature = (server) => {
  const inYaml = atCursor(server, async (cursor) => expressionNote(cursor) ?? nameNote(cursor) ?? fieldNote(cursor));
  server.connection.onHover(async (params) => {
    const document = server.workspace.document(params.textDocument.uri);
    const cursor = estateCursorAt(server.workspace, params);
    const note = (cursor && estateNote(cursor)) ?? (await inYaml(params));
    if (!document || !note?.markdown) return null;
    return { range: document.rangeOf(note.span), contents: { kind: 'markdown' as const, value: note.markdown } };
  });
  return { hoverProvider: true };
};

async function fieldNote({ file, offset }: Cursor): Promise<Note | undefined> {
  const slot = slotAt(file, offset);
  if (!slot) return undefined;
  const { entry, node, shape, trail } = slot;
  if (entry) {
    const map = mapShapeOf(shape, node);
    const field = map && map.form !== 'map' && map.form !== 'value' && entryShapeOf(map, entry.name);
    return field ? { span: entry.key, markdown: describeField(entry.name, field) } : undefined;
  }
  const parent = trail.at(-1);
  if (node?.kind !== 'scalar' || !touches(node, offset) || shape.form === 'value') return undefined;
  if (parent?.key === 'type' && shape.form === 'choice') return { span: node, markdown: shape.description };
  if (parent?.key !== 'cron' && parent?.key !== 'poll') return undefined;
  const zone = entryOf(parent.node, 'timeZone')?.value;
  const { describeCron } = await import('../hover/cron.ts');
  const markdown = describeCron(String(node.value), zone?.kind === 'scalar' ? String(zone.value) : undefined);
  return markdown === undefined ? undefined : { span: node, markdown };
}
