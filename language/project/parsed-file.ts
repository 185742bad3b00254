import type { FileKind, FileModel } from '../flow/files.ts';
import { readModel, type Reading } from '../flow/read.ts';
import { parseYaml, type YamlDocument } from '../source/parse-yaml.ts';
import type { SourceFile } from '../source/span.ts';

/** One version of one file, read. It never changes, so whatever is worked out from it can be cached by identity. */
export type ParsedFile = { [Kind in FileKind]: ParsedFileOf<Kind> }[FileKind];

export interface ParsedFileOf<Kind extends FileKind> extends SourceFile, Reading<FileModel<Kind>> {
  readonly kind: Kind;
  /** Its problems are of syntax; the file's own `problems` are of shape and expression syntax. */
  readonly document: YamlDocument;
}

const nothing: Reading<never> = { model: undefined, problems: [], names: [], expressions: [] };

export function parseFile<Kind extends FileKind>(kind: Kind, source: SourceFile): Extract<ParsedFile, { kind: Kind }> {
  const document = parseYaml(source.text);
  const file = { kind, path: source.path, text: source.text, document };
  const { root } = document;
  const isEmpty = !root || (root.kind === 'scalar' && root.value === null);
  return Object.assign(file, isEmpty ? nothing : readModel(kind, file, root)) as Extract<ParsedFile, { kind: Kind }>;
}
