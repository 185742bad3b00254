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
import type { EachFlow } from './sound-flows.ts';

const followsPaths = new Set(['unset-variable', 'unreachable-step', 'endless-loop']);

export function checkFile(
  file: ParsedFile,
  ask: Ask,
  latest: () => Project,
  { rules = allRules, eachFlow = (_, check) => check(ask) }: { rules?: readonly Rule[]; eachFlow?: EachFlow } = {},
): Diagnostic[] {
  const view = viewOf(file);
  const findings = new Findings(file);
  const isCutShort = cutShort(file.text, file.document.givenUp);
  let reports = 0;

  const contextFor = (flow: string | undefined, asker: Ask): FileContext => ({
    file,
    view,
    ask: asker,
    spanIn: ({ node }, inner) => spanInScalar(file.text, node, inner),
    report(code, { start, end }, message, fixesIn) {
      reports++;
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
      reports++;
      const { start, end } = flow?.flow.$key ?? { start: 0, end: 0 };
      const message = `One of the checks could not finish here: ${String(error)}`;
      findings.add({ code: checkFailed, start, end, message }, flow?.name);
    }
  }

  function isSound(flow: FlowView, asker: Ask): boolean {
    const before = reports;
    guarded(flow, () => {
      const variables = new Variables(flow, asker);
      const context = { ...contextFor(flow.name, asker), ...flow, variables, paths: new Paths(flow, variables, asker) };
      for (const rule of rules) if (rule.flow) guarded(flow, () => rule.flow!(context));
    });
    return reports === before;
  }

  try {
    for (const problem of readingProblems(file, view)) {
      findings.add(problem, findings.has(problem) ? undefined : flowHolding(file, problem));
    }
    const fileContext = contextFor(undefined, ask);
    for (const rule of rules) guarded(undefined, () => rule.file?.(fileContext));
    for (const flow of view.flows) eachFlow(flow, (asker) => isSound(flow, asker));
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
