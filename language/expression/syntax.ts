import type { Span } from '../source/span.ts';
import type { Value } from '../values/value.ts';

type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';
type OrderOperator = '<' | '<=' | '>' | '>=';
export type BinaryOperator = ArithmeticOperator | OrderOperator | '==' | '!=' | 'in' | '&&' | '||' | '??';

/** Its offsets are into the text that was parsed. */
export type Expression = Span &
  (
    | { readonly kind: 'literal'; readonly value: Value }
    | { readonly kind: 'variable'; readonly name: string }
    /** In `a.b`, the property is the literal `"b"`. */
    | { readonly kind: 'member'; readonly object: Expression; readonly property: Expression }
    /** The name stands at the start of the range. */
    | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expression[] }
    | { readonly kind: 'lambda'; readonly params: readonly string[]; readonly body: Expression }
    | { readonly kind: 'unary'; readonly operator: '!' | '-' | '+'; readonly operand: Expression }
    | {
        readonly kind: 'binary';
        readonly operator: BinaryOperator;
        readonly left: Expression;
        readonly right: Expression;
      }
    | {
        readonly kind: 'conditional';
        readonly test: Expression;
        readonly whenTrue: Expression;
        readonly whenFalse: Expression;
      }
    | { readonly kind: 'list'; readonly items: readonly Expression[] }
    /** In the shorthand `{ id }`, the key and the value have the same range. */
    | { readonly kind: 'object'; readonly entries: readonly { readonly key: Expression; readonly value: Expression }[] }
  );

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

/** A piece of a text value: literal text, or the inside of a `${…}`. */
export type TextPart = string | Expression;

/** The direct parts of an expression, in the order that they are written. */
export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'variable':
      return [];
    case 'member':
      return [expression.object, expression.property];
    case 'call':
      return expression.args;
    case 'lambda':
      return [expression.body];
    case 'unary':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'conditional':
      return [expression.test, expression.whenTrue, expression.whenFalse];
    case 'list':
      return expression.items;
    case 'object':
      return expression.entries.flatMap(({ key, value }) => [key, value]);
  }
}

/** Each use of a variable that no `x => …` around it declares. */
export function freeVariables(expression: Expression): ExpressionOf<'variable'>[] {
  if (expression.kind === 'variable') return [expression];
  if (expression.kind === 'member' && expression.property.kind === 'literal') return freeVariables(expression.object);
  const found = childrenOf(expression).flatMap(freeVariables);
  return expression.kind === 'lambda' ? found.filter(({ name }) => !expression.params.includes(name)) : found;
}

const keywords = new Set(
  `break case catch class const continue debugger default delete do else export extends false finally for function if
  import in instanceof new null return super switch this throw true try typeof var void while with`.split(/\s+/),
);

/** Whether the syntax keeps the name for itself, so that no variable can have it. */
export function isKeyword(name: string): boolean {
  return keywords.has(name);
}
