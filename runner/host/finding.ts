import type { Diagnostic, Severity } from '../../language/diagnostic.ts';
import { sourcesOf } from '../../language/enactor/project-estate.ts';
import type { Project } from '../../language/project/project.ts';
import { positionOf, shortPath } from '../engine/place.ts';

/** A diagnostic as data, for the editor and the build history. Lines and columns count from 1. */
export interface Finding {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly severity: Severity;
  readonly code: string;
  readonly message: string;
}

export function findingsOf(project: Project, diagnostics: readonly Diagnostic[]): Finding[] {
  const byPath = new Map(sourcesOf(project).map((file) => [file.path, file]));
  return diagnostics.map(({ file, severity, code, message, ...span }) => {
    const source = byPath.get(file);
    return { file, ...(source ? positionOf(source, span) : { line: 1, column: 1 }), severity, code, message };
  });
}

export function findingLine({ file, line, column, message, code }: Finding): string {
  return `${shortPath(file)}:${line}:${column}: ${message} (${code})`;
}
