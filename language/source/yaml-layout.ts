import { columnAt, lineEnd, lineEndingOf, lineStart, nextLineStart } from './lines.ts';
import type { Span } from './span.ts';
import { isBlankAt, skipSpaces, skipTrivia } from './yaml-scan.ts';
import type { YamlDocument, YamlList, YamlMap, YamlNode } from './yaml-tree.ts';
import { indented, usualIndentation, type Indentation } from './yaml-write.ts';

export type Collection = YamlList | YamlMap;

/** An entry or item, from its key or dash to the end of its value. */
export interface Member extends Span {
  readonly value: YamlNode;
  readonly slot: Span;
  /** The end of its colon or dash. */
  readonly mark: number;
}

/** How a file is laid out, and which lines and comments belong to what. */
export class Layout {
  readonly text: string;
  readonly eol: string;
  readonly indentation: Indentation;

  constructor({ text, root }: YamlDocument) {
    this.text = text;
    this.eol = lineEndingOf(text);
    const unit = this.#depthOfFirst('map', root) ?? (this.#depthOfFirst('list', root) || usualIndentation.unit);
    this.indentation = { unit, flushLists: this.#depthOfFirst('list', root) === 0 };
  }

  membersOf(node: Collection): Member[] {
    if (node.kind === 'map') {
      return node.written.map(({ key, value, slot }) => {
        const colon = skipTrivia(this.text, key.end);
        return { start: key.start, end: slot.end, value, slot, mark: this.text[colon] === ':' ? colon + 1 : key.end };
      });
    }
    return node.slots.map((slot, index) => {
      const value = node.items[index]!;
      if (node.style === 'flow') return { start: slot.start, end: slot.end, value, slot, mark: slot.start };
      const start = skipTrivia(this.text, node.slots[index - 1]?.end ?? node.start);
      return { start, end: slot.end, value, slot, mark: start + 1 };
    });
  }

  column(offset: number): number {
    return columnAt(this.text, offset);
  }

  startsLine(offset: number): boolean {
    return skipSpaces(this.text, lineStart(this.text, offset)) === offset;
  }

  /** Lines to put at the end of another, each after a line break. */
  below(lines: readonly string[], column: number): string {
    return indented(lines, column)
      .map((line) => this.eol + line)
      .join('');
  }

  /** Lines to put where the first one's indentation is already there. */
  from([first = '', ...rest]: readonly string[], column: number): string {
    return first + this.below(rest, column);
  }

  /** The end of the line before, or 0. */
  lineBefore(offset: number): number {
    const start = lineStart(this.text, offset);
    return Math.max(0, start - (this.text.startsWith('\r\n', start - 2) ? 2 : 1));
  }

  /** A block member with the comments right above it, at its line's end, and indented under it. */
  extentOf(member: Member): Span {
    return { start: this.#withCommentsAbove(member.start), end: this.#withCommentsBelow(member) };
  }

  #withCommentsAbove(offset: number): number {
    const column = this.column(offset);
    let start = offset;
    while (this.startsLine(start) && start > column) {
      const end = this.lineBefore(start);
      const line = lineStart(this.text, end);
      if (skipSpaces(this.text, line) !== line + column) break;
      // A step that is commented out belongs to no one, nor does the file's own heading.
      if (!/^#(?!\s*- |\s\s)/.test(this.text.slice(line + column, end))) break;
      start = line + column;
      if (start === 0) return offset;
    }
    return start;
  }

  #withCommentsBelow(member: Member): number {
    const { text } = this;
    const column = this.column(member.start);
    const keepsBlankLines = this.#endsInKeptLines(member.value);
    let end = lineEnd(text, member.end);
    for (let line = nextLineStart(text, end); line < text.length; line = nextLineStart(text, line)) {
      const first = skipSpaces(text, line);
      const isBlank = isBlankAt(text, first);
      if (!isBlank && (text[first] !== '#' || first - line <= column)) break;
      if (first - line > column || keepsBlankLines) end = lineEnd(text, first);
    }
    return end;
  }

  #endsInKeptLines(node: YamlNode | undefined): boolean {
    if (!node) return false;
    if (node.kind === 'scalar') return /^[|>]\d?\+/.test(this.text.slice(node.start, node.start + 3));
    return this.#endsInKeptLines(node.kind === 'list' ? node.items.at(-1) : node.written.at(-1)?.value);
  }

  /** How far the first block map, or block list, is indented under its key. */
  #depthOfFirst(kind: Collection['kind'], node: YamlNode | undefined): number | undefined {
    if (!node || node.kind === 'scalar' || node.style === 'flow') return undefined;
    for (const { start, value } of this.membersOf(node)) {
      if (value.start < start) continue;
      if (node.kind === 'map' && value.kind === kind && value.style === 'block') {
        return Math.max(kind === 'map' ? 1 : 0, this.column(value.start) - this.column(start));
      }
      const depth = this.#depthOfFirst(kind, value);
      if (depth !== undefined) return depth;
    }
    return undefined;
  }
}
