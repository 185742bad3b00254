import type { Span } from '../source/span.ts';
import { describe, ValueError } from '../values/error.ts';
import { asNumber, compareNumbers } from '../values/numbers.ts';
import { Bytes, toText, type Value } from '../values/value.ts';
import { callProblem } from './functions/calls.ts';
import {
  coercerOf,
  paramAt,
  wrongArgument,
  type FunctionDeclaration,
  type Parameter,
} from './functions/declaration.ts';
import { rawInSql } from './functions/escaping.ts';
import { functions } from './functions/registry.ts';
import { notACondition, notAList, notANumber } from './operators.ts';
import { gluAdvice, likelyFunction } from './other-spellings.ts';
import { childrenOf, type Expression, type ExpressionOf } from './syntax.ts';
import {
  commonType,
  fieldType,
  itemType,
  listType,
  namedType,
  objectType,
  typeOfValue,
  unknownType,
  type Type,
} from './types.ts';

export interface ExpressionProblem extends Span {
  readonly code: 'unknown-function' | 'wrong-arguments' | 'wrong-type';
  readonly message: string;
  /** An edit that fixes it, by offsets into the parsed text. */
  readonly fix?: Span & { readonly text: string };
}

export interface CheckOptions {
  /** What the value is for. A condition must be true or false, and SQL refuses `raw`. */
  readonly as?: 'condition' | 'sql' | undefined;
  /** Called with each part and its type, inner parts first, for hover and completion. */
  readonly onType?: (part: Expression, type: Type) => void;
}

type TypeOfVariable = (name: string) => Type | undefined;

const numberType = namedType('number');
const booleanType = namedType('boolean');

/** Infers the type, and finds the parts that fail on every value but null that the types allow. */
export function checkExpression(
  expression: Expression,
  typeOfVariable: TypeOfVariable,
  options: CheckOptions = {},
): { type: Type; problems: ExpressionProblem[] } {
  const problems: ExpressionProblem[] = [];
  const checker = new Checker(typeOfVariable, options, problems);
  const type = options.as === 'condition' ? checker.condition(expression) : checker.typeOf(expression);
  if (options.as === 'sql') checker.refuseRaw(expression);
  return { type, problems };
}

class Checker {
  readonly #typeOfVariable: TypeOfVariable;
  readonly #options: CheckOptions;
  readonly #problems: ExpressionProblem[];

  constructor(typeOfVariable: TypeOfVariable, options: CheckOptions, problems: ExpressionProblem[]) {
    this.#typeOfVariable = typeOfVariable;
    this.#options = options;
    this.#problems = problems;
  }

  /** A part with a fault has no known type, so that one mistake is reported once. */
  typeOf(node: Expression): Type {
    const before = this.#problems.length;
    const type = this.#infer(node);
    this.#options.onType?.(node, type);
    return this.#problems.length > before ? unknownType : type;
  }

  condition(node: Expression): Type {
    const type = this.typeOf(node);
    if (['unknown', 'null', 'boolean'].includes(type.kind)) return booleanType;
    this.#report(node, notACondition(found(node, type)));
    return unknownType;
  }

  refuseRaw(node: Expression): void {
    if (node.kind === 'call' && node.name === 'raw') this.#report(node, rawInSql, 'wrong-arguments');
    else for (const child of childrenOf(node)) this.refuseRaw(child);
  }

  #report({ start, end }: Span, message: string, code: ExpressionProblem['code'] = 'wrong-type'): void {
    this.#problems.push({ code, start, end, message });
  }

  #infer(node: Expression): Type {
    switch (node.kind) {
      case 'literal':
        return typeOfValue(node.value);
      case 'variable':
        return this.#typeOfVariable(node.name) ?? unknownType;
      case 'member': {
        const [object, key] = [this.typeOf(node.object), this.typeOf(node.property)];
        if (object.kind === 'list' && key.kind === 'number') return object.item;
        return node.property.kind === 'literal' ? fieldType(object, toText(node.property.value)) : unknownType;
      }
      case 'call':
        return this.#call(node);
      case 'lambda':
        return this.#lambda(node, unknownType);
      case 'unary':
        return node.operator === '!' ? this.condition(node.operand) : this.#number(node.operand, node.operator);
      case 'binary':
        return this.#binary(node);
      case 'conditional':
        this.condition(node.test);
        return commonType([this.typeOf(node.whenTrue), this.typeOf(node.whenFalse)]);
      case 'list':
        return listType(commonType(node.items.map((item) => this.typeOf(item))));
      case 'object':
        return this.#object(node);
    }
  }

  #object({ entries }: ExpressionOf<'object'>): Type {
    const fields = new Map<string, Type>();
    for (const { key, value } of entries) {
      // A computed key may replace any field before it.
      if (key.kind !== 'literal') {
        this.typeOf(key);
        fields.clear();
      }
      const type = this.typeOf(value);
      if (key.kind === 'literal') fields.set(toText(key.value), type);
    }
    return objectType(Object.fromEntries(fields));
  }

  #number(node: Expression, operator: string): Type {
    const type = this.typeOf(node);
    if (!mayBeNumber(node, type)) this.#report(node, notANumber(operator, found(node, type)));
    return numberType;
  }

  #binary(node: ExpressionOf<'binary'>): Type {
    const { operator, left, right } = node;
    if (operator === '&&' || operator === '||') {
      // `name || "none"` is one mistake, not two.
      if (this.condition(left).kind === 'unknown') this.typeOf(right);
      else this.condition(right);
      return booleanType;
    }
    if ('+-*/%'.includes(operator)) {
      const divisor = '/%'.includes(operator) && right.kind === 'literal' ? asNumber(right.value) : undefined;
      if (divisor !== undefined && compareNumbers(divisor, 0) === 0) this.#report(node, 'Division by zero.');
      return commonType([this.#number(left, operator), this.#number(right, operator)]);
    }
    const [leftType, rightType] = [this.typeOf(left), this.typeOf(right)];
    if (operator === '??') return commonType([leftType, rightType]);
    if (operator === 'in') {
      if (!['unknown', 'null', 'list'].includes(rightType.kind)) this.#report(right, notAList(found(right, rightType)));
    } else if (operator !== '==' && operator !== '!=' && !mayBeOrdered(left, leftType, right, rightType)) {
      this.#report(node, `There is no order between ${found(left, leftType)} and ${found(right, rightType)}.`);
    }
    return booleanType;
  }

  #lambda({ params, body }: ExpressionOf<'lambda'>, item: Type, isTest = false): Type {
    const typeOfVariable = (name: string) =>
      name === params[0] ? item : name === params[1] ? numberType : this.#typeOfVariable(name);
    const inner = new Checker(typeOfVariable, this.#options, this.#problems);
    return isTest ? inner.condition(body) : inner.typeOf(body);
  }

  #call(call: ExpressionOf<'call'>): Type {
    const declaration = functions.get(call.name);
    const problem = declaration && callProblem(declaration, call);
    if (!declaration) this.#problems.push(unknownFunction(call));
    else if (problem) this.#report(problem, problem.message, 'wrong-arguments');
    const types: Type[] = [];
    for (const [index, arg] of call.args.entries()) {
      const param = declaration && !problem ? paramAt(declaration, index) : undefined;
      const type =
        arg.kind === 'lambda'
          ? this.#lambda(arg, itemType(types[0] ?? unknownType), param?.name === 'test')
          : this.typeOf(arg);
      const message = declaration && param && arg.kind !== 'lambda' && argumentProblem(declaration, param, arg, type);
      if (message) this.#report(arg, message);
      types.push(type);
    }
    if (!declaration || problem) return unknownType;
    return declaration.infer?.(types[0] ?? unknownType, types[1] ?? unknownType) ?? namedType(declaration.result);
  }
}

function unknownFunction({ name, args, start, end }: ExpressionOf<'call'>): ExpressionProblem {
  const at = { start, end: start + name.length };
  const glu = gluAdvice(name);
  const likely = glu ? undefined : likelyFunction(name);
  const advice = glu?.advice ?? (likely ? `Did you mean \`${likely}\`?` : 'The reference lists the functions.');
  const problem = { code: 'unknown-function', ...at, message: `There is no function \`${name}\`. ${advice}` } as const;
  if (likely) return { ...problem, fix: { ...at, text: likely } };
  const sources = args.map(plainSource);
  const text = glu?.replacement ?? (sources.every((each) => each !== undefined) ? glu?.rewrite?.(sources) : undefined);
  return text ? { ...problem, fix: { start, end, text } } : problem;
}

function plainSource(node: Expression | undefined): string | undefined {
  if (node?.kind === 'variable') return node.name;
  return node?.kind === 'literal' ? JSON.stringify(node.value) : undefined;
}

function found(node: Expression, { kind }: Type): string {
  if (node.kind === 'literal') return describe(node.value);
  if (kind === 'unknown') return 'any value';
  if (kind === 'boolean') return 'true or false';
  return kind === 'object' ? 'an object' : kind === 'list' || kind === 'number' ? `a ${kind}` : kind;
}

function mayBeNumber(node: Expression, { kind }: Type): boolean {
  // A variable that starts as null is usually given a value later.
  if (node.kind !== 'literal') return kind === 'unknown' || kind === 'null' || kind === 'number' || kind === 'text';
  return asNumber(node.value) !== undefined;
}

function mayBeOrdered(left: Expression, leftType: Type, right: Expression, rightType: Type): boolean {
  const kinds = [leftType.kind, rightType.kind];
  if (kinds.includes('null') || kinds.every((kind) => kind === 'text' || kind === 'unknown')) return true;
  return mayBeNumber(left, leftType) && mayBeNumber(right, rightType);
}

/** A parameter that refuses this value of a type refuses all of them. Text is left out: what it spells matters. */
const samples: Partial<Record<Type['kind'], Value>> = {
  boolean: true,
  number: 1,
  bytes: new Bytes(Buffer.of(1)),
  list: [],
  object: {},
};

function argumentProblem(
  declaration: FunctionDeclaration,
  param: Parameter,
  arg: Expression,
  type: Type,
): string | undefined {
  const sample =
    arg.kind === 'literal' ? arg.value : type.kind === 'text' && param.type === 'object' ? '' : samples[type.kind];
  if (sample === undefined) return undefined;
  try {
    coercerOf(declaration, param)(sample);
    return undefined;
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return arg.kind === 'literal' ? error.message : wrongArgument(declaration, param, found(arg, type));
  }
}
