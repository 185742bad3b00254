import { parseCondition, parseText } from '../expression/parse.ts';
import type { Expression, TextPart } from '../expression/syntax.ts';
import { remembered } from '../remembered.ts';
import type { Span } from '../source/span.ts';
import type { YamlNode, YamlScalar } from '../source/yaml-tree.ts';
import { objectOf } from '../values/objects.ts';
import type { Value } from '../values/value.ts';

/** A YAML value with its `${…}` parsed. Whatever holds none is folded into one constant. */
export type Template =
  | { readonly kind: 'constant'; readonly node: YamlNode; readonly value: Value }
  | { readonly kind: 'expression'; readonly node: YamlScalar; readonly expression: Expression }
  | { readonly kind: 'text'; readonly node: YamlScalar; readonly parts: readonly TextPart[] }
  | { readonly kind: 'list'; readonly node: YamlNode; readonly items: readonly Template[] }
  | { readonly kind: 'object'; readonly node: YamlNode; readonly entries: readonly (readonly [Template, Template])[] };

/** Hears of each scalar that holds expressions. Offsets are into the scalar's decoded text. */
export type OnExpressions = (
  node: YamlScalar,
  expressions: readonly Expression[],
  errors: readonly (Span & { readonly message: string })[],
) => void;

// An edit leaves nearly all of a file's expressions as they were.
const mostRemembered = 20_000;
const conditionIn = remembered(mostRemembered, parseCondition);
const textIn = remembered(mostRemembered, (text) => {
  const { parts, errors } = parseText(text);
  return { parts, errors, expressions: parts.filter((part) => typeof part !== 'string') };
});

export function readTemplate(node: YamlNode, found: OnExpressions): Template {
  if (node.kind === 'scalar') return readScalar(node, found);
  if (node.kind === 'list') {
    const items = node.items.map((item) => readTemplate(item, found));
    return items.every(isConstant)
      ? { kind: 'constant', node, value: items.map((item) => item.value) }
      : { kind: 'list', node, items };
  }
  const entries = node.entries.map(
    ({ name, key, value }) => [readKey(name, key, found), readTemplate(value, found)] as const,
  );
  const constants: [string, Value][] = [];
  for (const [key, value] of entries) {
    if (!isConstant(key) || !isConstant(value)) return { kind: 'object', node, entries };
    constants.push([String(key.value), value.value]);
  }
  return { kind: 'constant', node, value: objectOf(constants) };
}

export function readKey(name: string, key: YamlScalar, found: OnExpressions): Template {
  return typeof key.value === 'string' ? readScalar(key, found) : { kind: 'constant', node: key, value: name };
}

export function readCondition(node: YamlScalar, found: OnExpressions): Template | undefined {
  if (typeof node.value !== 'string') return { kind: 'constant', node, value: node.value };
  const { expression, errors } = conditionIn(node.value);
  found(node, expression ? [expression] : [], errors);
  return expression && { kind: 'expression', node, expression };
}

/** A scalar template as text and expressions, in order. */
export function partsOf(template: Template): readonly TextPart[] {
  if (template.kind === 'text') return template.parts;
  if (template.kind === 'expression') return [template.expression];
  return template.kind === 'constant' && template.value !== null ? [String(template.value)] : [];
}

export function holdsExpression(value: unknown): value is string {
  return typeof value === 'string' && value.includes('${');
}

function readScalar(node: YamlScalar, found: OnExpressions): Template {
  if (!holdsExpression(node.value)) return { kind: 'constant', node, value: node.value };
  const { parts, errors, expressions } = textIn(node.value);
  const [first] = expressions;
  if (first || errors.length > 0) found(node, expressions, errors);
  else return { kind: 'constant', node, value: parts.join('') };
  return first && parts.length === 1 ? { kind: 'expression', node, expression: first } : { kind: 'text', node, parts };
}

function isConstant(template: Template): template is Template & { kind: 'constant' } {
  return template.kind === 'constant';
}
