import type { Diagnostic, Problem } from '../diagnostic.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import type { Project } from '../project/project.ts';
import { spanInScalar } from '../source/scalar-offsets.ts';
import type { Span } from '../source/span.ts';
import { checkFailed, severityOf } from './catalogue.ts';
import type { Ask } from './model/facts.ts';
import { flowAt, viewOf } from './model/file-view.ts';
import { Paths } from './model/paths.ts';
import { Variables } from './model/variables.ts';
import { cutShort, readingProblems } from './reading-problems.ts';
import type { FileContext, Rule } from './rule.ts';
import { rules as allRules } from './rules.ts';
import { silenceFix, silencer } from './silence.ts';

export function checkFile(
  file: ParsedFile,
  ask: Ask,
  latest: () => Project,
  rules: readonly Rule[] = allRules,
): Diagnostic[] {
  const view = viewOf(file);
  const found = new Map<string, Diagnostic>();
  const isCutShort = cutShort(file.text, file.document.givenUp);
  const isSilenced = silencer(file.text);

  function add(problem: Problem, flow: string | undefined): void {
    const { code, start, end, message } = problem;
    const severity = severityOf(code);
    if (severity !== 'error' && isSilenced(problem)) return;
    const fixes =
      severity === 'error' ? problem.fixes : () => [...(problem.fixes?.() ?? []), silenceFix(file, problem)];
    // A fault under an anchor is met at each alias. It is reported once, and then belongs to no one flow.
    const key = `${start} ${code} ${message}`;
    const isShared = found.has(key) && found.get(key)!.flow !== flow;
    found.set(key, {
      code,
      start,
      end,
      message,
      severity,
      file: file.path,
      ...(fixes && { fixes }),
      ...(flow !== undefined && !isShared && { flow }),
    });
  }

  function contextFor(flow: string | undefined): FileContext {
    return {
      file,
      view,
      ask,
      spanIn: ({ node }, inner) => spanInScalar(file.text, node, inner),
      report(code, { start, end }, message, fixes) {
        if (isCutShort({ code, start, end, message })) return;
        add(
          {
            code,
            start,
            end,
            message,
            ...(fixes && { fixes: () => fixes(latest()).filter((fix) => fix !== undefined) }),
          },
          flow,
        );
      },
    };
  }

  function guarded({ start, end }: Span, flow: string | undefined, check: () => void): void {
    try {
      check();
    } catch (error) {
      add(
        { code: checkFailed, start, end, message: `One of the checks could not finish here: ${String(error)}` },
        flow,
      );
    }
  }

  for (const problem of readingProblems(file, view)) {
    const isSyntax = problem.code === 'yaml-syntax' || problem.code === 'unquoted-expression';
    const isRepeat = found.has(`${problem.start} ${problem.code} ${problem.message}`);
    add(problem, isSyntax || isRepeat ? undefined : flowAt(view, problem.start)?.name);
  }
  const fileContext = contextFor(undefined);
  for (const rule of rules) guarded({ start: 0, end: 0 }, undefined, () => rule.file?.(fileContext));
  for (const flowView of view.flows) {
    const at = flowView.flow.$key ?? flowView.span;
    guarded(at, flowView.name, () => {
      const variables = new Variables(flowView, ask);
      const context = {
        ...contextFor(flowView.name),
        ...flowView,
        variables,
        paths: new Paths(flowView, variables, ask),
      };
      for (const rule of rules) if (rule.flow) guarded(at, flowView.name, () => rule.flow!(context));
    });
  }
  return [...found.values()].sort((a, b) => a.start - b.start);
}
