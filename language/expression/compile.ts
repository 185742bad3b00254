import type { Escape } from '../formats/escape.ts';
import type { Span } from '../source/span.ts';
import { ValueError } from '../values/error.ts';
import { add, subtract } from '../values/numbers.ts';
import { isAwkwardKey, objectOf } from '../values/objects.ts';
import { toText, type Value } from '../values/value.ts';
import { ExpressionError } from './error.ts';
import { callProblem } from './functions/calls.ts';
import { coercerOf, paramAt, type Callback, type Scope } from './functions/declaration.ts';
import { rawInSql } from './functions/escaping.ts';
import { functions } from './functions/registry.ts';
import { keyText, memberOf, numberFor, operators, truthOf } from './operators.ts';
import type { Expression, ExpressionOf, TextPart } from './syntax.ts';

export type { Scope };

export interface Variable<S> {
  read(scope: S): Value;
  /** When it is there, `x.key` and `x[key]` use it in place of `read`. */
  member?(scope: S, key: string): Value;
}

export type Resolve<S> = (name: string) => Variable<S>;
export type SqlPart = string | { readonly parameter: Value } | { readonly identifier: string };

type Compiled<S, T = Value> = (scope: S) => T;

export function compileExpression<S extends Scope>(expression: Expression, resolve: Resolve<S>): Compiled<S> {
  switch (expression.kind) {
    case 'literal': {
      const { value } = expression;
      return () => value;
    }
    case 'variable': {
      const variable = resolve(expression.name);
      return (scope) => variable.read(scope);
    }
    case 'member':
      return compileMember(expression, resolve);
    case 'call':
      return compileCall(expression, resolve);
    case 'lambda':
      return failing("`x => …` can only be a function's argument.", expression);
    case 'unary':
      return compileUnary(expression, resolve);
    case 'binary':
      return compileBinary(expression, resolve);
    case 'conditional':
      return compileConditional(expression, resolve, (branch) => compileExpression(branch, resolve));
    case 'list': {
      const items = expression.items.map((item) => compileExpression(item, resolve));
      return (scope) => items.map((item) => item(scope));
    }
    case 'object':
      return compileObject(expression, resolve);
  }
}

export function compileCondition<S extends Scope>(expression: Expression, resolve: Resolve<S>): Compiled<S, boolean> {
  return compileThen(expression, resolve, truthOf);
}

/** `escape` applies to each expression but `raw(x)`. */
export function compileText<S extends Scope>(
  parts: readonly TextPart[],
  resolve: Resolve<S>,
  escape?: Escape,
): Compiled<S, string> {
  let literal = '';
  const pieces = parts.map((part): Compiled<S, string> => {
    if (typeof part === 'string') {
      literal += part;
      return () => part;
    }
    const escaped = escape ? (escape.after?.(literal) ?? ((value: Value) => escape(toText(value)))) : toText;
    const piece = compileChoices(part, resolve, (choice) => {
      const write = isCallOf(choice, 'raw') ? toText : escaped;
      return compileThen(choice, resolve, (value) => (value === null ? null : write(value)));
    });
    const nothing = isCallOf(part, 'raw') ? toText : escaped;
    return (scope) => piece(scope) ?? nothing(null);
  });
  return (scope) => {
    let text = '';
    for (const piece of pieces) text += piece(scope);
    return text;
  };
}

/** Each expression becomes a bound parameter, but for `identifier(x)`. */
export function compileSql<S extends Scope>(parts: readonly TextPart[], resolve: Resolve<S>): Compiled<S, SqlPart[]> {
  const pieces = parts.map((part): Compiled<S, SqlPart | null> => {
    if (typeof part === 'string') return () => part;
    return compileChoices<S, SqlPart>(part, resolve, (choice) => {
      if (isCallOf(choice, 'raw')) return failing(rawInSql, choice);
      if (isCallOf(choice, 'identifier')) return compileThen(choice, resolve, (name) => ({ identifier: toText(name) }));
      return compileThen(choice, resolve, (parameter) => (parameter === null ? null : { parameter }));
    });
  });
  return (scope) => pieces.map((piece) => piece(scope) ?? { parameter: null });
}

function isCallOf(expression: Expression, name: string): boolean {
  return expression.kind === 'call' && expression.name === name;
}

/** Looks through `? :` and `??`, so that each value that may come out is written in its own way. */
function compileChoices<S extends Scope, T>(
  expression: Expression,
  resolve: Resolve<S>,
  compileChoice: (choice: Expression) => Compiled<S, T | null>,
): Compiled<S, T | null> {
  const compile = (branch: Expression) => compileChoices(branch, resolve, compileChoice);
  if (expression.kind === 'conditional') return compileConditional(expression, resolve, compile);
  if (expression.kind !== 'binary' || expression.operator !== '??') return compileChoice(expression);
  const [left, right] = [compile(expression.left), compile(expression.right)];
  return (scope) => left(scope) ?? right(scope);
}

function compileConditional<S extends Scope, T>(
  expression: ExpressionOf<'conditional'>,
  resolve: Resolve<S>,
  compileBranch: (branch: Expression) => Compiled<S, T>,
): Compiled<S, T> {
  const test = compileCondition(expression.test, resolve);
  const [whenTrue, whenFalse] = [compileBranch(expression.whenTrue), compileBranch(expression.whenFalse)];
  return (scope) => (test(scope) ? whenTrue(scope) : whenFalse(scope));
}

function failing(message: string, at: Span): () => never {
  return () => {
    throw new ExpressionError(message, at);
  };
}

/** Gives a value's fault the place of the expression that met it. A RangeError is a text or nesting past the engine's means. */
function located(error: unknown, at: Span): unknown {
  if (error instanceof RangeError) return new ExpressionError(`The value is too large: ${error.message}.`, at);
  return error instanceof ValueError ? new ExpressionError(error.message, at) : error;
}

/** Evaluates the expression and hands its value to `then`, whose faults are reported on the expression. */
function compileThen<S extends Scope, T>(
  expression: Expression,
  resolve: Resolve<S>,
  then: (value: Value) => T,
): Compiled<S, T> {
  const evaluate = compileExpression(expression, resolve);
  return (scope) => {
    try {
      return then(evaluate(scope));
    } catch (error) {
      throw located(error, expression);
    }
  };
}

function compileMember<S extends Scope>(expression: ExpressionOf<'member'>, resolve: Resolve<S>): Compiled<S> {
  const { object, property } = expression;
  const variable = object.kind === 'variable' ? resolve(object.name) : undefined;
  const fixedKey = property.kind === 'literal' && typeof property.value === 'string' ? property.value : undefined;
  if (variable?.member) {
    const member = variable.member.bind(variable);
    if (fixedKey !== undefined) return (scope) => member(scope, fixedKey);
    const keyOf = compileThen(property, resolve, (key) => (key === null ? null : keyText(key)));
    return (scope) => {
      const key = keyOf(scope);
      return key === null ? null : member(scope, key);
    };
  }
  const target = variable ? (scope: S) => variable.read(scope) : compileExpression(object, resolve);
  if (fixedKey !== undefined) return (scope) => memberOf(target(scope), fixedKey);
  return combine(target, compileExpression(property, resolve), memberOf, property);
}

function combine<S>(
  left: Compiled<S>,
  right: Compiled<S>,
  apply: (a: Value, b: Value) => Value,
  at: Span,
): Compiled<S> {
  return (scope) => {
    try {
      return apply(left(scope), right(scope));
    } catch (error) {
      throw located(error, at);
    }
  };
}

function compileUnary<S extends Scope>({ operator, operand }: ExpressionOf<'unary'>, resolve: Resolve<S>): Compiled<S> {
  if (operator === '!') return compileThen(operand, resolve, (value) => !truthOf(value));
  const apply = operator === '-' ? subtract : add;
  return compileThen(operand, resolve, (value) => apply(0, numberFor(operator, value)));
}

function compileBinary<S extends Scope>(expression: ExpressionOf<'binary'>, resolve: Resolve<S>): Compiled<S> {
  const { operator } = expression;
  const compileSide = operator === '&&' || operator === '||' ? compileCondition : compileExpression;
  const [left, right] = [compileSide(expression.left, resolve), compileSide(expression.right, resolve)];
  if (operator === '&&') return (scope) => left(scope) && right(scope);
  if (operator === '||') return (scope) => left(scope) || right(scope);
  if (operator === '??') return (scope) => left(scope) ?? right(scope);
  return combine(left, right, operators[operator], expression);
}

function compileObject<S extends Scope>({ entries }: ExpressionOf<'object'>, resolve: Resolve<S>): Compiled<S> {
  const fields = entries.map(({ key, value }) => ({
    key: compileThen(key, resolve, keyText),
    value: compileExpression(value, resolve),
  }));
  if (entries.some(({ key }) => key.kind !== 'literal' || isAwkwardKey(toText(key.value)))) {
    return (scope) => objectOf(fields.map(({ key, value }) => [key(scope), value(scope)]));
  }
  return (scope) => {
    const object: Record<string, Value> = {};
    for (const { key, value } of fields) object[key(scope)] = value(scope);
    return object;
  };
}

function compileCall<S extends Scope>(call: ExpressionOf<'call'>, resolve: Resolve<S>): Compiled<S> {
  const declaration = functions.get(call.name);
  if (!declaration) return failing(`There is no function \`${call.name}\`.`, call);
  const problem = callProblem(declaration, call);
  if (problem) return failing(problem.message, problem);
  const args = call.args.map((arg, index): Compiled<S, unknown> => {
    if (arg.kind === 'lambda') return compileLambda(arg, resolve);
    return compileThen(arg, resolve, coercerOf(declaration, paramAt(declaration, index)));
  });
  const { run, params } = declaration;
  const keepsNull = params[0]?.keepsNull === true;
  return (scope) => {
    const values = args.map((arg) => arg(scope));
    if (keepsNull && values[0] === null) return null;
    try {
      return run(values, scope);
    } catch (error) {
      throw located(error, call);
    }
  };
}

/** Evaluation is synchronous and a lambda cannot call itself, so one cell for each of its parameters is enough. */
function compileLambda<S extends Scope>(
  { params, body }: ExpressionOf<'lambda'>,
  outer: Resolve<S>,
): Compiled<S, Callback> {
  let first: Value = null;
  let second: Value = null;
  const evaluate = compileExpression<S>(body, (name) => {
    if (name === params[0]) return { read: () => first };
    return name === params[1] ? { read: () => second } : outer(name);
  });
  return (scope) => (a, b) => {
    first = a;
    second = b;
    const result = evaluate(scope);
    first = second = null;
    return result;
  };
}
