import type { Diagnostic, Problem } from '../diagnostic.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import type { Project } from '../project/project.ts';
import { spanInScalar } from '../source/scalar-offsets.ts';
import { pathAt } from '../source/yaml-path.ts';
import { checkFailed } from './catalogue.ts';
import { Findings, TooManyErrors } from './findings.ts';
import type { Ask } from './model/facts.ts';
import { flowAt, viewOf, type FlowView } from './model/file-view.ts';
import { Paths } from './model/paths.ts';
import { Variables } from './model/variables.ts';
import { cutShort, readingProblems } from './reading-problems.ts';
import type { FileContext, Rule } from './rule.ts';
import { rules as allRules } from './rules.ts';

const followsPaths = new Set(['unset-variable', 'unreachable-step', 'endless-loop']);

export function checkFile(
  file: ParsedFile,
  ask: Ask,
  latest: () => Project,
  rules: readonly Rule[] = allRules,
): Diagnostic[] {
  const view = viewOf(file);
  const findings = new Findings(file);
  const isCutShort = cutShort(file.text, file.document.givenUp);

  const contextFor = (flow: string | undefined): FileContext => ({
    file,
    view,
    ask,
    spanIn: ({ node }, inner) => spanInScalar(file.text, node, inner),
    report(code, { start, end }, message, fixesIn) {
      const fixes = fixesIn && (() => fixesIn(latest()).filter((fix) => fix !== undefined));
      const problem = { code, start, end, message, ...(fixes && { fixes }) };
      if (!isCutShort(problem) && !(followsPaths.has(code) && hasGap(file, start))) findings.add(problem, flow);
    },
  });

  function guarded(flow: FlowView | undefined, check: () => void): void {
    try {
      check();
    } catch (error) {
      if (error instanceof TooManyErrors) throw error;
      const { start, end } = flow?.flow.$key ?? { start: 0, end: 0 };
      const message = `One of the checks could not finish here: ${String(error)}`;
      findings.add({ code: checkFailed, start, end, message }, flow?.name);
    }
  }

  function checkFlow(flow: FlowView): void {
    const variables = new Variables(flow, ask);
    const context = { ...contextFor(flow.name), ...flow, variables, paths: new Paths(flow, variables, ask) };
    for (const rule of rules) if (rule.flow) guarded(flow, () => rule.flow!(context));
  }

  try {
    for (const problem of readingProblems(file, view)) {
      findings.add(problem, findings.has(problem) ? undefined : flowHolding(file, problem));
    }
    const fileContext = contextFor(undefined);
    for (const rule of rules) guarded(undefined, () => rule.file?.(fileContext));
    for (const flow of view.flows) guarded(flow, () => checkFlow(flow));
  } catch (error) {
    if (!(error instanceof TooManyErrors)) throw error;
  }
  return findings.inOrder();
}

/** Whether the flow at an offset lacks text that could not be read, so that the ways through it are not known. */
function hasGap(file: ParsedFile, offset: number): boolean {
  const flowBefore = (at: number) => viewOf(file).flows.findLast(({ span }) => span.start <= at);
  const flow = flowBefore(offset);
  return file.document.givenUp.some(({ start }) => flowBefore(start) === flow);
}

/** Faulty syntax concerns the whole file, and what stands under an `x-` key may be any flow's, through an alias. */
function flowHolding(file: ParsedFile, { code, start }: Problem): string | undefined {
  if (code === 'yaml-syntax' || code === 'unquoted-expression') return undefined;
  const isUnderOwnKey = pathAt(file.document.root, start)
    .slice(0, -1)
    .some((step) => String(step).startsWith('x-'));
  return isUnderOwnKey ? undefined : flowAt(viewOf(file), start)?.name;
}
