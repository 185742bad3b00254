import type * as acorn from 'acorn';
import { limits } from '../limits.ts';
import type { Span } from '../source/span.ts';
import { parseNumber } from '../values/numbers.ts';
import { ExpressionError } from './error.ts';
import type { BinaryOperator, Expression } from './syntax.ts';

const binaryOperators = new Set('+ - * / % < <= > >= == != in && || ??'.split(' '));

const operatorAdvice: Record<string, string> = {
  '===': 'Write `==`.',
  '!==': 'Write `!=`.',
  '&': 'Write `&&` for "and", or `concat(a, b)` to join text.',
  '|': 'Write `||` for "or".',
  typeof: 'Write `typeOf(x)`.',
};

const refusals: Partial<Record<acorn.AnyNode['type'], string>> = {
  AssignmentExpression: 'An expression cannot assign. Write `==` to compare, or use `set` to give a variable a value.',
  UpdateExpression: 'An expression cannot change a variable. Use `set`, with `n + 1`.',
  TemplateLiteral: 'Text in backticks is not supported. Use quotes, and `concat(a, b)` to join text.',
  ArrowFunctionExpression: "`x => …` can only be a function's argument, as in `map(lines, line => line.sku)`.",
  SequenceExpression: 'Only one expression can stand here. For a list, write `[a, b]`.',
  SpreadElement: '`...` is not supported. Use `merge(a, b)` for objects and `flatten([a, b])` for lists.',
  NewExpression: '`new` is not supported. For the time, write `now()`.',
  BlockStatement: 'Write one expression after `=>`. Put an object in parentheses: `x => ({ id: x.id })`.',
};

export const tooDeep = `The expression is nested more than ${limits.expressionDepth.value} deep. Split it up with \`set\`.`;

/** Turns acorn's tree into ours, and refuses the JavaScript that expressions leave out. */
export function fromAcorn(root: acorn.Expression, offset: number): Expression {
  let depth = 0;
  const rangeOf = (node: Span): Span => ({ start: node.start + offset, end: node.end + offset });
  const refuse = (node: Span, message: string): never => {
    throw new ExpressionError(message, rangeOf(node));
  };
  const refuseOperator = (node: Span, operator: string): never =>
    refuse(node, `\`${operator}\` is not an operator here. ${operatorAdvice[operator] ?? ''}`.trim());

  function convert(node: acorn.AnyNode): Expression {
    if (++depth > limits.expressionDepth.value) refuse(root, tooDeep);
    const expression = convertNode(node);
    depth--;
    return expression;
  }

  function convertNode(node: acorn.AnyNode): Expression {
    const range = rangeOf(node);
    switch (node.type) {
      case 'ParenthesizedExpression':
      case 'ChainExpression':
        return convert(node.expression);
      case 'Literal':
        return literal(node);
      case 'Identifier':
        return { kind: 'variable', name: node.name, ...range };
      case 'MemberExpression':
        return { kind: 'member', object: convert(node.object), property: key(node.property, node.computed), ...range };
      case 'CallExpression':
        return { kind: 'call', name: functionName(node.callee), args: node.arguments.map(argument), ...range };
      case 'UnaryExpression':
        return unary(node);
      case 'BinaryExpression':
      case 'LogicalExpression':
        return binary(node);
      case 'ConditionalExpression': {
        const test = convert(node.test);
        return {
          kind: 'conditional',
          test,
          whenTrue: convert(node.consequent),
          whenFalse: convert(node.alternate),
          ...range,
        };
      }
      case 'ArrayExpression': {
        const items = node.elements.map((item) => convert(item ?? refuse(node, 'The list has a comma too many.')));
        return { kind: 'list', items, ...range };
      }
      case 'ObjectExpression':
        return { kind: 'object', entries: node.properties.map(entry), ...range };
      default:
        return unsupported(node);
    }
  }

  function unsupported(node: acorn.AnyNode): never {
    return refuse(node, refusals[node.type] ?? 'This part of JavaScript is not supported in expressions.');
  }

  function literal(node: acorn.Literal): Expression {
    const { value, raw = '' } = node;
    if (node.regex) refuse(node, 'Write a pattern as text: `matches(code, "^[A-Z]+$")`.');
    if (typeof value === 'string' || typeof value === 'boolean' || value === null) {
      return { kind: 'literal', value, ...rangeOf(node) };
    }
    if (/^0\d/.test(raw)) refuse(node, `A number cannot start with 0. For text, write "${raw}".`);
    const number = parseNumber(raw.replaceAll('_', '')) ?? refuse(node, 'Write the number in decimal digits.');
    return { kind: 'literal', value: number, ...rangeOf(node) };
  }

  function key(node: acorn.AnyNode, computed: boolean): Expression {
    if (computed) return convert(node);
    if (node.type === 'PrivateIdentifier') refuse(node, `Write this key in brackets: \`["#${node.name}"]\`.`);
    return node.type === 'Identifier' ? { kind: 'literal', value: node.name, ...rangeOf(node) } : convert(node);
  }

  function entry(node: acorn.Property | acorn.SpreadElement) {
    if (node.type === 'SpreadElement') return unsupported(node);
    return { key: key(node.key, node.computed), value: convert(node.value) };
  }

  function functionName(callee: acorn.AnyNode): string {
    if (callee.type === 'Identifier') return callee.name;
    return refuse(callee, 'Values have no methods. Call a function with the value first, as in `upper(name)`.');
  }

  function argument(node: acorn.AnyNode): Expression {
    if (node.type !== 'ArrowFunctionExpression' || node.async) return convert(node);
    const params = node.params.map((param) =>
      param.type === 'Identifier' ? param.name : refuse(param, 'Only plain names can stand before `=>`.'),
    );
    return { kind: 'lambda', params, body: convert(node.body), ...rangeOf(node) };
  }

  function unary(node: acorn.UnaryExpression): Expression {
    const { operator, argument: inner } = node;
    if (operator !== '!' && operator !== '-' && operator !== '+') return refuseOperator(node, operator);
    const operand = convert(inner);
    // `-10.50` is a literal, so it keeps its spelling.
    const negative = operator === '-' && inner.type === 'Literal' ? parseNumber(`-${inner.raw}`) : undefined;
    if (negative !== undefined) return { kind: 'literal', value: negative, ...rangeOf(node) };
    return { kind: 'unary', operator, operand, ...rangeOf(node) };
  }

  function binary(node: acorn.BinaryExpression | acorn.LogicalExpression): Expression {
    if (!binaryOperators.has(node.operator)) refuseOperator(node, node.operator);
    const operator = node.operator as BinaryOperator;
    const [left, right] = [convert(node.left), convert(node.right)];
    if (operator === '+' && (isWording(left) || isWording(right))) {
      refuse(node, '`+` never joins text. Write `concat(a, b)`, or put the parts side by side: `${a} ${b}`.');
    }
    return { kind: 'binary', operator, left, right, ...rangeOf(node) };
  }

  return convert(root);
}

function isWording(node: Expression): boolean {
  return node.kind === 'literal' && typeof node.value === 'string' && parseNumber(node.value) === undefined;
}
