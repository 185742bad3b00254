import type { Problem } from '../diagnostic.ts';
import type { Span } from '../source/span.ts';
import type { YamlEntry, YamlMap, YamlNode } from '../source/yaml-tree.ts';
import { quantities } from './quantities.ts';
import { resolved } from './shape-at.ts';
import type { ObjectShape, Shape } from './shape.ts';

/** Finishes "expected …". */
export function expectation(declared: Shape): string {
  const shape = resolved(declared);
  if (shape.expected) return shape.expected;
  switch (shape.form) {
    case 'text':
      return shape.names && 'declares' in shape.names ? 'a name of letters, digits and _' : 'text';
    case 'choice':
      return oneOf(shape.options.map(String));
    case 'integer':
      return `a whole number from ${shape.min ?? 0}${shape.max === undefined ? ' up' : ` to ${shape.max}`}`;
    case 'duration':
    case 'size':
      return quantities[shape.form].expected;
    case 'computed':
      return expectation(shape.of);
    case 'either':
      return oneOf(shape.options.map(expectation));
    case 'object': {
      const short = shape.shorthand && shape.fields[shape.shorthand];
      const fields = `fields such as ${oneOf(Object.keys(shape.fields).slice(0, 3))}`;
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
  const message = `${field ? `"${field}"` : 'This file'} takes ${expectation(shape)}.`;
  return problem('invalid-value', (isEmpty && key) || node, message);
}

export function invalidName({ name, key }: YamlEntry): Problem {
  return problem('invalid-value', key, `"${name}" is not a name. Use letters, digits and _, and start with no digit.`);
}

export function unknownField(shape: ObjectShape, { name, key }: YamlEntry): Problem {
  return problem('unknown-field', key, `"${name}" is not a field here. Use ${oneOf(Object.keys(shape.fields))}.`);
}

export function missingField(alternatives: readonly string[], node: YamlMap, key: Span | undefined): Problem {
  const quoted = alternatives.map((name) => `"${name}"`);
  return problem('missing-field', key ?? node.entries[0]?.key ?? node, `Add ${oneOf(quoted)}: it is required here.`);
}

export function conflictingField(first: YamlEntry, second: YamlEntry): Problem {
  return problem(
    'invalid-value',
    second.key,
    `"${second.name}" cannot stand beside "${first.name}". Keep one of them.`,
  );
}

function problem(code: string, { start, end }: Span, message: string): Problem {
  return { code, start, end, message };
}

function oneOf(words: readonly string[]): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
}
