import { relative } from 'node:path';
import { Lines } from '../../language/source/lines.ts';
import type { SourceFile, Span } from '../../language/source/span.ts';
import { SetupError } from './failure.ts';

const linesOfFile = new WeakMap<SourceFile, Lines>();

/** Where a span starts, counted from 1. */
export function positionOf(file: SourceFile, span: Pick<Span, 'start'>): { line: number; column: number } {
  const lines = linesOfFile.get(file) ?? new Lines(file.text);
  linesOfFile.set(file, lines);
  const { line, column } = lines.positionAt(span.start);
  return { line: line + 1, column: column + 1 };
}

/** `file:line:column`, which terminals turn into a link. */
export function placeOf(file: SourceFile, span: Span): string {
  const { line, column } = positionOf(file, span);
  return `${shortPath(file.path)}:${line}:${column}`;
}

export function shortPath(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? path : near;
}

export function setupErrorAt(file: SourceFile, span: Span, message: string): SetupError {
  return new SetupError(`${placeOf(file, span)}: ${message}`);
}
