import { compileExpression, compileText } from '../../language/expression/compile.ts';
import { parseCondition, parseText, type SyntaxProblem } from '../../language/expression/parse.ts';
import { freeVariables } from '../../language/expression/syntax.ts';
import type { Value } from '../../language/values/value.ts';
import type { Frame } from '../engine/frame.ts';
import { builtInVariables } from '../engine/variables.ts';

/** Something that the user typed, parsed once and ready for a frame of any flow. */
export type Evaluator<T = Value> = (frame: Frame) => T;

export function expressionEvaluator(source: string): Evaluator {
  const { expression, errors } = parseCondition(source);
  if (!expression || errors.length > 0) throw syntaxError(errors);
  const names = freeVariables(expression).map(({ name }) => name);
  return (frame) => {
    const known = variableNames(frame);
    const unknown = names.find((name) => !known.includes(name));
    if (unknown) throw new Error(`There is no variable ${unknown} in ${frame.flow.name}.`);
    return compileExpression(expression, frame.flow.context.resolve)(frame);
  };
}

/** A log message, in which both `${x}` and the editor's own `{x}` are worked out. */
export function messageEvaluator(source: string): Evaluator<string> {
  const { parts, errors } = parseText(source.includes('${') ? source : source.replaceAll('{', '${'));
  if (errors.length > 0) throw syntaxError(errors);
  return (frame) => compileText(parts, frame.flow.context.resolve)(frame);
}

export function variableNames({ flow, run }: Frame): string[] {
  return [...flow.slots.names, ...run.generation.constants.keys(), ...builtInVariables, 'env'];
}

function syntaxError([first]: readonly SyntaxProblem[]): Error {
  return new Error(first?.message ?? 'Type an expression, such as request.body.');
}
