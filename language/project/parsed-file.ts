import type { Environment, FileKind, FileModel } from '../flow/files.ts';
import type { FlowTest } from '../flow/flow-test.ts';
import type { Flow } from '../flow/flow.ts';
import type { Entry } from '../flow/model.ts';
import { readModel, type Reading } from '../flow/read.ts';
import { parseYaml, type YamlDocument } from '../source/parse-yaml.ts';
import type { SourceFile } from '../source/span.ts';
import { isBlank } from '../source/yaml-tree.ts';

/** One version of one file, read. It never changes, so whatever is worked out from it can be cached by identity. */
export type ParsedFile = { [Kind in FileKind]: ParsedFileOf<Kind> }[FileKind];

interface ParsedFileOf<Kind extends FileKind> extends SourceFile, Reading<FileModel<Kind>> {
  readonly kind: Kind;
  /** Its problems are of syntax; the file's own `problems` are of shape and expression syntax. */
  readonly document: YamlDocument;
}

const nothing: Reading<never> = { model: undefined, problems: [], names: [], expressions: [] };

export function parseFile<Kind extends FileKind>(kind: Kind, source: SourceFile): Extract<ParsedFile, { kind: Kind }> {
  const document = parseYaml(source.text);
  const file = { kind, path: source.path, text: source.text, document };
  const { root } = document;
  return Object.assign(file, isBlank(root) ? nothing : readModel(kind, file, root!)) as Extract<
    ParsedFile,
    { kind: Kind }
  >;
}

export function flowsIn(file: ParsedFile): readonly Entry<Flow>[] {
  return (file.kind === 'flow' && file.model?.flows) || [];
}

export function testsIn(file: ParsedFile): readonly Entry<FlowTest>[] {
  return (file.kind === 'test' && file.model?.tests) || [];
}

export function environmentsIn(file: ParsedFile): readonly Entry<Environment>[] {
  return (file.kind === 'project' && file.model?.environments) || [];
}
