import type { Problem, QuickFix } from '../diagnostic.ts';
import { changeTo, removeKey, setUnder, type InFile } from '../rules/fixes.ts';
import { listed, nearest, suggestion, ticked } from '../rules/nearest.ts';
import { parseYaml } from '../source/parse-yaml.ts';
import type { Span } from '../source/span.ts';
import { entryOf, type YamlEntry, type YamlMap, type YamlNode } from '../source/yaml-tree.ts';
import { valueOf } from '../source/yaml-value.ts';
import type { Value } from '../values/value.ts';
import { quantities } from './quantities.ts';
import { resolved } from './shape-at.ts';
import type { Fields, ObjectShape, Shape } from './shape.ts';

/** Finishes "expected …". */
export function expectation(declared: Shape): string {
  const shape = resolved(declared);
  if (shape.expected) return shape.expected;
  switch (shape.form) {
    case 'text':
      return shape.names && 'declares' in shape.names ? 'a name of letters, digits and _' : 'text';
    case 'choice':
      return listed(shape.options.map(String));
    case 'integer':
      return `a whole number from ${shape.min ?? 0}${shape.max === undefined ? ' up' : ` to ${shape.max}`}`;
    case 'duration':
    case 'size':
      return quantities[shape.form].expected;
    case 'computed':
      return expectation(shape.of);
    case 'either':
      return listed(shape.options.map(expectation));
    case 'object': {
      const short = shape.shorthand && shape.fields[shape.shorthand];
      const fields = `fields such as ${listed(Object.keys(shape.fields).slice(0, 3))}`;
      return short ? `${expectation(short)}, or ${fields}` : fields;
    }
    default:
      return plainExpectations[shape.form];
  }
}

const plainExpectations = {
  boolean: 'true or false',
  number: 'a number',
  literal: 'a value',
  value: 'a value',
  template: 'text',
  condition: 'a condition such as amount > 0',
  list: 'a list, with a - before each item',
  map: 'name: value pairs',
  tagged: 'fields, starting with a type',
  named: 'fields',
};

export function invalidValue(shape: Shape, node: YamlNode, field: string, key: Span | undefined): Problem {
  const isEmpty = node.start === node.end;
  const written = node.kind === 'scalar' && typeof node.value === 'string' ? node.value : undefined;
  const likely = written === undefined ? undefined : nearest(written, optionsOf(shape));
  const advice = likely === undefined ? quotingAdvice(node) : ` Did you mean \`${likely}\`?`;
  const message = `${field ? `\`${field}\`` : 'This file'} takes ${expectation(shape)}.${advice}`;
  const at = isEmpty || (node.kind !== 'scalar' && node.style === 'block') ? (keyOf(node) ?? key ?? node) : node;
  const unread = node.kind === 'scalar' ? undefined : node;
  return problem('invalid-value', at, message, {
    ...(unread && { unread }),
    ...fixing(() => [changeTo(likely, node)]),
  });
}

export function invalidName({ name, key }: YamlEntry): Problem {
  const message = `\`${name}\` is not a name. Use letters, digits and _, and start with no digit.`;
  return problem('invalid-value', key, message);
}

export function unknownField(file: InFile, shape: ObjectShape, node: YamlMap, { name, key, slot }: YamlEntry): Problem {
  const unused = Object.keys(shape.fields).filter((field) => !entryOf(node, field));
  const likely = nearest(name, unused);
  const advice = suggestion(
    likely,
    `Use ${listed(Object.keys(shape.fields))}, or start a key of your own with \`x-\`.`,
  );
  return problem('unknown-field', key, `\`${name}\` is not a field here. ${advice}`, {
    unread: slot,
    ...fixing(() => [changeTo(likely, key), removeKey(`Remove ${name}`, file, key)]),
  });
}

/** One of `alternatives`, which are among `fields`, must be added to the node. */
export function missingField(
  file: InFile,
  fields: Fields,
  alternatives: readonly string[],
  node: YamlMap,
  key: Span | undefined,
): Problem {
  // The key above a list's item names the whole list.
  const isItem =
    key && /^\s*:(?:\s|#.*)*[-[]/.test(file.document.text.slice(key.end, Math.min(node.start, key.end + 200)));
  const at = (isItem ? undefined : key) ?? node.entries[0]?.key ?? node;
  const fixes = () =>
    alternatives.map((name) => setUnder(`Add ${name}`, file, node, [name], startingValue(fields[name]!, name)));
  return problem('missing-field', at, `Add ${ticked(alternatives)}: it is required here.`, fixing(fixes));
}

export function conflictingField(first: YamlEntry, second: YamlEntry): Problem {
  const message = `\`${second.name}\` cannot stand beside \`${first.name}\`. Keep one of them.`;
  return problem('invalid-value', second.key, message);
}

function problem(code: string, { start, end }: Span, message: string, more?: Partial<Problem>): Problem {
  return { code, start, end, message, ...more };
}

function fixing(fixes: () => (QuickFix | undefined)[]): Pick<Problem, 'fixes'> {
  return { fixes: () => fixes().filter((fix) => fix !== undefined) };
}

function keyOf(node: YamlNode): Span | undefined {
  return node.kind === 'map' ? node.written[0]?.key : undefined;
}

function optionsOf(declared: Shape): string[] {
  const shape = resolved(declared);
  if (shape.form === 'choice') return shape.options.map(String);
  if (shape.form === 'boolean') return ['true', 'false'];
  if (shape.form === 'either') return shape.options.flatMap(optionsOf);
  if (shape.form === 'object') return shape.shorthand ? optionsOf(shape.fields[shape.shorthand]!) : [];
  return shape.form === 'computed' || shape.form === 'list' ? optionsOf(shape.of) : [];
}

function quotingAdvice(node: YamlNode): string {
  const isBraced = node.kind === 'map' && node.style === 'flow' && node.entries.length === 1;
  return isBraced && node.entries[0]!.value.start === node.entries[0]!.value.end
    ? ' Text that starts with `{` needs quotes.'
    : '';
}

/** A value of the right form, for the user to overwrite. */
function startingValue(declared: Shape, field: string): Value {
  const shape = resolved(declared);
  const example = declared.example === undefined ? undefined : parseYaml(declared.example).root;
  if (example) return valueOf(example);
  if (shape.form === 'choice') return shape.options[0]!;
  if (shape.form === 'either') return startingValue(shape.options.at(-1)!, field);
  if (shape.form === 'computed') return startingValue(shape.of, field);
  const byForm: Partial<Record<Shape['form'], Value>> = {
    list: [],
    map: {},
    object: {},
    boolean: true,
    integer: 1,
    number: 1,
    duration: '1s',
    size: '1MB',
  };
  return byForm[shape.form] ?? { path: '/path', url: 'http://localhost', error: 'FAILED' }[field] ?? 'TODO';
}
