import type { Location, Position, Range, TextEdit as LspEdit } from 'vscode-languageserver';
import { fileKindOf } from '../../language/project/membership.ts';
import { parseFile, type ParsedFile } from '../../language/project/parsed-file.ts';
import { Lines } from '../../language/source/lines.ts';
import type { Span, TextEdit } from '../../language/source/span.ts';

/** What the client says of a file that it has open. */
export interface Opened {
  readonly uri: string;
  readonly languageId: string;
  readonly version: number;
}

/** One version of one file. It turns the language's offsets into the protocol's positions, and back. */
export class Document {
  /** The canonical URI, which is also the `path` of the parsed file. */
  readonly path: string;
  /** The URI as the client spells it. */
  readonly uri: string;
  /** Null for a closed file, as in the protocol. */
  readonly version: number | null;
  readonly text: string;
  readonly #languageId: string | undefined;
  /** The client's columns on the first line count a byte-order mark, if it sent one. */
  readonly #mark: number;
  #lines: Lines | undefined;
  #parsed: ParsedFile | undefined;

  constructor(path: string, text: string, opened?: Opened, previous?: Document) {
    this.path = path;
    this.uri = opened?.uri ?? path;
    this.version = opened?.version ?? null;
    this.#languageId = opened?.languageId;
    this.#mark = text.startsWith('\uFEFF') ? 1 : 0;
    this.text = text.slice(this.#mark);
    if (previous?.text === this.text) this.#parsed = previous.#parsed;
  }

  /** Nothing for an open document of another language. */
  get parsed(): ParsedFile | undefined {
    if (this.#parsed) return this.#parsed;
    const kind = fileKindOf(this.path) ?? (this.#languageId === 'millrace' ? 'flow' : undefined);
    return (this.#parsed = kind && parseFile(kind, this));
  }

  get isOpen(): boolean {
    return this.version !== null;
  }

  offsetAt({ line, character }: Position): number {
    this.#lines ??= new Lines(this.text);
    return this.#lines.offsetAt({ line, column: line === 0 ? Math.max(0, character - this.#mark) : character });
  }

  positionAt(offset: number): Position {
    this.#lines ??= new Lines(this.text);
    const { line, column } = this.#lines.positionAt(offset);
    return { line, character: line === 0 ? column + this.#mark : column };
  }

  spanOf(range: Range): Span {
    return { start: this.offsetAt(range.start), end: this.offsetAt(range.end) };
  }

  rangeOf(span: Span): Range {
    return { start: this.positionAt(span.start), end: this.positionAt(span.end) };
  }

  locationOf(span: Span): Location {
    return { uri: this.uri, range: this.rangeOf(span) };
  }

  editOf(edit: TextEdit): LspEdit {
    return { range: this.rangeOf(edit), newText: edit.text };
  }
}
