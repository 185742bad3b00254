import type { Diagnostic } from '../diagnostic.ts';
import { withEnactor } from '../enactor/rules/check.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import type { Project } from '../project/project.ts';
import type { SourceFile } from '../source/span.ts';
import { checkFile } from './check-file.ts';
import { factsOf, type Answer, type Facts } from './model/facts.ts';
import { skippingSoundFlows } from './sound-flows.ts';

interface Checked {
  readonly diagnostics: readonly Diagnostic[];
  /** What the diagnostics rest on, beside the file itself. */
  readonly asked: readonly Answer[];
  facts: Facts;
  project: Project;
}

const checked = new WeakMap<ParsedFile, Checked>();

/** Every diagnostic of a project, for all its environments, in the order of its files and their text. */
export function checkProject(project: Project): Diagnostic[] {
  return [...diagnosticsByFile(project).values()].flat();
}

/** A file's list is the very same object until the file, or something that it depends on, changes. */
export function diagnosticsByFile(project: Project): Map<SourceFile, readonly Diagnostic[]> {
  const facts = factsOf(project);
  return withEnactor(project, new Map(project.files.map((file) => [file, diagnosticsOf(file, facts, project)])));
}

/** One file's diagnostics, without a look at whether the others' still hold. */
export function diagnosticsOfFile(project: Project, file: ParsedFile): readonly Diagnostic[] {
  return withEnactor(project, new Map([[file, diagnosticsOf(file, factsOf(project), project)]])).get(file)!;
}

function diagnosticsOf(file: ParsedFile, facts: Facts, project: Project): readonly Diagnostic[] {
  const earlier = checked.get(file);
  if (earlier && (earlier.facts === facts || earlier.asked.every((answer) => facts.upholds(answer, earlier.facts)))) {
    earlier.facts = facts;
    earlier.project = project;
    return earlier.diagnostics;
  }
  const result = checkAnew(file, facts);
  checked.set(file, { ...result, facts, project });
  return result.diagnostics;
}

function checkAnew(file: ParsedFile, facts: Facts): Pick<Checked, 'diagnostics' | 'asked'> {
  const asked = new Set<Answer>();
  const eachFlow = skippingSoundFlows(file, facts, asked);
  const diagnostics = checkFile(file, facts.asker(asked), () => checked.get(file)!.project, { eachFlow });
  return { diagnostics, asked: [...asked] };
}
