import { FoldingRangeKind, type FoldingRange } from 'vscode-languageserver/node';
import type { Span } from '../../language/source/span.ts';
import { trimmedEnd } from '../../language/source/yaml-scan.ts';
import type { YamlNode } from '../../language/source/yaml-tree.ts';
import { inFile, type Feature } from '../feature.ts';

const commentLines = /^[ \t]*#.*(?:\r?\n[ \t]*#.*)+/gm;

export const folding: Feature = (server) => {
  server.connection.onFoldingRanges(
    inFile(server, ({ document, file }) => {
      const byLine = new Map<number, FoldingRange>();
      function add({ start, end }: Span, kind?: FoldingRangeKind): void {
        const startLine = document.positionAt(start).line;
        const endLine = document.positionAt(trimmedEnd(file.text, start, end)).line;
        // A line folds one range, and the outermost comes first.
        if (endLine > startLine && !byLine.has(startLine))
          byLine.set(startLine, { startLine, endLine, ...(kind && { kind }) });
      }
      for (const region of regionsIn(file.text)) add(region, FoldingRangeKind.Region);
      visitMembers(file.document.root, add);
      for (const { 0: comment, index } of file.text.matchAll(commentLines)) {
        add({ start: index, end: index + comment.length }, FoldingRangeKind.Comment);
      }
      return [...byLine.values()];
    }),
  );
  return { foldingRangeProvider: true };
};

function visitMembers(node: YamlNode | undefined, visit: (member: Span) => void): void {
  if (!node || node.kind === 'scalar') return;
  const members =
    node.kind === 'map'
      ? node.written.map(({ key, slot, value }) => ({ start: key.start, end: slot.end, value }))
      : node.slots.map(({ start, end }, index) => ({ start, end, value: node.items[index]! }));
  for (const member of members) {
    visit(member);
    // The value of an alias stands earlier, and is folded there.
    if (member.value.start >= member.start) visitMembers(member.value, visit);
  }
}

/** From each `# region` to its `# endregion`. */
function regionsIn(text: string): Span[] {
  const open: number[] = [];
  return [...text.matchAll(/^[ \t]*#[ \t]*(end)?region\b/gm)].flatMap(({ 0: marker, 1: isEnd, index }) => {
    if (!isEnd) open.push(index);
    const start = isEnd ? open.pop() : undefined;
    return start === undefined ? [] : { start, end: index + marker.length };
  });
}
