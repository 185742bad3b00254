import { signatureOf } from '../../language/expression/functions/calls.ts';
import type { FunctionDeclaration } from '../../language/expression/functions/declaration.ts';
import { typeLabel } from '../../language/expression/types.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import { resolved } from '../../language/flow/shape-at.ts';
import { expectation } from '../../language/flow/shape-problems.ts';
import type { Shape } from '../../language/flow/shape.ts';
import type { Variable } from '../../language/rules/scope.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import { alternativesOf } from '../syntax/shapes.ts';

// The Markdown that hover, completion and signature help share.

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** The fence is longer than any in the text, so that a user's text cannot leave it. */
export function codeBlock(language: 'millrace' | 'typescript', code: string): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** A user's text, shown as it is. */
export function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>&!#|~]/g, '\\$&');
}

/** Whether YAML must stand on the lines below its key. */
function isBlock(yaml: string): boolean {
  return /^(?:- |[\w-]+:(?:\s|$))/.test(yaml);
}

export function withKey(key: string, yaml: string): string {
  return isBlock(yaml) ? `${key}:\n${yaml.replace(/^/gm, '  ')}` : `${key}: ${yaml}`;
}

/** What a field takes, where its description leaves that open. */
function takes(declared: Shape): string | undefined {
  const isTold = ({ form }: Shape) => ['choice', 'integer', 'duration', 'size', 'boolean', 'number'].includes(form);
  const scalars = alternativesOf(declared).filter(isTold);
  return declared.expected ?? (scalars.length > 0 ? scalars.map(expectation).join(', or ') : undefined);
}

export function describeField(name: string, declared: Shape): string {
  const { description, example } = resolved(declared);
  const expected = takes(declared);
  const facts = [
    declared.required && 'Required.',
    expected && `Takes ${expected}.`,
    declared.default !== undefined && `Default: \`${declared.default}\`.`,
  ];
  return paragraphs(
    description,
    facts.filter(Boolean).join(' '),
    example && codeBlock('millrace', withKey(name, example)),
  );
}

export function describeFunction(declaration: FunctionDeclaration, withSignature = false): string {
  const examples = declaration.examples.map(([expression, result]) => `${expression} // ${result}`);
  return paragraphs(
    withSignature && codeBlock('typescript', signatureOf(declaration)),
    declaration.description,
    examples.length > 0 && codeBlock('typescript', examples.join('\n')),
  );
}

/** What starts a flow, in a few words, such as `http POST /orders`. */
export function triggerLabel(trigger: ModelNode | undefined): string {
  const [first] = trigger?.$node.kind === 'map' ? trigger.$node.entries : [];
  if (!first) return 'runs when called';
  const values = ['method', 'path', 'name', 'every', 'delay', 'cron'].map(
    (field) => entryOf(first.value, field)?.value,
  );
  return [first.name, ...values.flatMap((value) => (value?.kind === 'scalar' ? String(value.value) : []))].join(' ');
}

export function describeVariable({ name, kind, type, description }: Variable, withSignature = false): string {
  // Only a step's description is the user's own.
  const text = kind === 'step' ? escaped(description).replaceAll('\\`', '`') : description;
  const isObvious = /^A \w+\.$/.test(description);
  return paragraphs(
    withSignature && codeBlock('typescript', `(${kind}) ${name}: ${typeLabel(type)}`),
    !isObvious && text,
  );
}
