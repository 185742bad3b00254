import type { QuickFix } from '../../diagnostic.ts';
import type { ModelNode } from '../../flow/model.ts';
import type { Code } from '../../rules/catalogue.ts';
import type { SourceFile, Span, TextEdit } from '../../source/span.ts';
import { spanOfField, spanOfId, type Field, type Item } from '../diagram.ts';
import { changeField } from '../edit.ts';
import type { Estate } from '../estate.ts';

export interface Place extends Span {
  readonly file: SourceFile;
}

export type Fixes = () => readonly (QuickFix | undefined)[];

export interface Context {
  readonly estate: Estate;
  report(code: Code, at: Place, message: string, fixes?: Fixes): void;
  /** The name that a mistyped one most likely means. */
  likely(name: string, candidates: Iterable<string>): string | undefined;
}

export function atField(field: Field, inner?: Span): Place {
  return { file: field.file, ...spanOfField(field, inner) };
}

export function atId(item: Item): Place {
  return { file: item.file, ...spanOfId(item) };
}

export function atNode({ $file }: ModelNode, { start, end }: Span): Place {
  return { file: $file, start, end };
}

export function fix(title: string, { path }: SourceFile, ...edits: TextEdit[]): QuickFix {
  return { title, edits: edits.map((edit) => ({ ...edit, file: path })) };
}

export function changeTo(value: string | undefined, field: Field): QuickFix | undefined {
  return value === undefined ? undefined : fix(`Change to ${value}`, field.file, changeField(field, value));
}

/** Replaces a name in YAML. */
export function retyped(name: string | undefined, { file, start, end }: Place): QuickFix | undefined {
  const text = /^[\w.]+$/.test(name ?? '') ? name : JSON.stringify(name);
  return text === undefined ? undefined : fix(`Change to ${name}`, file, { start, end, text });
}
