import assert from 'node:assert/strict';
import { compileExpression } from '../../../language/expression/compile.ts';
import { parseCondition, parseText } from '../../../language/expression/parse.ts';

export const scope = { now: () => Date.parse('2027-01-15T09:30:00Z') };

export const resolverOf = (variables) => (name) => ({ read: () => variables[name] ?? null });

export function expressionOf(source) {
  const { expression, errors } = parseCondition(source);
  assert.deepEqual(errors, []);
  return expression;
}

export function partsOf(text) {
  const { parts, errors } = parseText(text);
  assert.deepEqual(errors, []);
  return parts;
}

export function evaluate(source, variables = {}) {
  return compileExpression(expressionOf(source), resolverOf(variables))(scope);
}

/** The result as JSON, which shows each number's spelling. */
export const jsonOf = (source, variables) => JSON.stringify(evaluate(source, variables));
