import { stepKinds } from '../../flow/step.ts';
import type { ObjectForm, Shape } from '../../flow/shape.ts';
import type { ParsedFile } from '../../project/parsed-file.ts';
import type { YamlNode } from '../../source/yaml-tree.ts';
import { writtenKind } from '../flow/step-looks.ts';
import { itemsOf, keysOf } from '../flow/written.ts';
import type { Path } from '../graph.ts';
import { containerShape, declaredAt, inside, type Declared } from './declared.ts';
import type { Field, Form, Input } from './editing.ts';

/** These have nodes of their own. */
const drawnApart = new Set(['trigger', 'response']);
const usual = new Set(['id', 'when', 'method', 'body', 'status', 'on']);
const listLabels: Readonly<Record<string, string>> = { handlers: 'Handler', choose: 'Choice', onError: 'Error step' };

/** The properties of whatever is written at a path, from its declaration. */
export function formAt(file: ParsedFile, path: Path): Form {
  const place = declaredAt(file, path);
  const shape = containerShape(place);
  if (shape.form !== 'object') return { fields: isDrawn(shape) ? [] : [fieldOf(place)], lists: [] };

  const isStep = Object.hasOwn(shape.fields, 'split');
  const kind = isStep ? writtenKind(place.node) : undefined;
  const applies = (name: string) =>
    isStep
      ? Object.hasOwn(stepKinds, name)
        ? name === kind
        : name !== 'ttl' || kind === 'cache'
      : !drawnApart.has(name);
  const members = membersOf(place, shape).filter(({ path: own }) => applies(String(own.at(-1))));
  const fields = members.filter((member) => !isDrawn(member.shape)).map((member) => fieldOf(member));
  const sender = kind ? inside(place, kind) : place;
  return {
    name: path.length === 2 ? String(path[1]) : undefined,
    // The fields of a step's kind are what the step is about, so they come first and stand in no group.
    fields: fields.flatMap((field) => (field.name === kind && !field.input && !field.grows ? field.fields! : [field])),
    lists: members.flatMap(({ path: list, node }) => {
      const label = listLabels[String(list.at(-1))];
      return label ? [{ label, path: list, index: itemsOf(node).length }] : [];
    }),
    body: inside(sender, 'body').shape.form === 'value' ? [...sender.path, 'body'] : undefined,
  };
}

function membersOf(place: Declared, shape: ObjectForm): Declared[] {
  return Object.keys(shape.fields).map((name) => inside(place, name));
}

/** Lists of steps, handlers and choices are in the picture. */
function isDrawn(shape: Shape): boolean {
  return (
    shape.form === 'list' && (shape.of.form === 'named' || (shape.of.form === 'object' && 'steps' in shape.of.fields))
  );
}

function fieldOf(place: Declared, renamable = false): Field {
  const { path, node, shape: declared } = place;
  const shape = containerShape(place);
  const step = path.at(-1);
  const field = {
    name: typeof step === 'number' ? `#${step + 1}` : String(step),
    path,
    description: declared.description,
    isWritten: node !== undefined,
    required: declared.required,
    isUsual: usual.has(String(step)),
    renamable,
  };
  if (shape.form === 'object') {
    const members = membersOf(place, shape).filter((member) => !isDrawn(member.shape));
    // `stop` is either a word or an object, and the form offers both.
    const word = declared.form === 'either' && node?.kind !== 'map' ? inputOf(place) : undefined;
    // A field that is missing is offered by its name alone, which also keeps a form of nested objects small.
    return { ...field, input: word, fields: node ? members.map((member) => fieldOf(member)) : [] };
  }
  if (shape.form === 'list' && shape.orOne) return { ...field, input: inputOf(place) };
  const isFree = shape.form === 'value' || shape.form === 'literal';
  if (shape.form === 'map' || shape.form === 'list' || (isFree && node && node.kind !== 'scalar')) {
    const members = node?.kind === 'list' ? node.items.map((_, index) => index) : keysOf(node);
    return {
      ...field,
      grows: true,
      fields: members.map((key) => fieldOf(inside(place, key), typeof key === 'string')),
    };
  }
  return { ...field, input: inputOf(place), grows: isFree && textOf(node) === '' };
}

function inputOf(place: Declared): Input {
  const { shape } = place;
  const { default: fallback, secret } = shape;
  const isClosed = shape.form === 'choice' || shape.form === 'boolean';
  return {
    text: textOf(place.node),
    placeholder: fallback === undefined ? undefined : String(fallback),
    options: isClosed ? wordsOf(shape) : undefined,
    suggestions: isClosed ? undefined : wordsOf(shape),
    secret,
  };
}

function textOf(node: YamlNode | undefined): string {
  if (node?.kind === 'list') return node.items.map(textOf).join(', ');
  return node?.kind === 'scalar' ? String(node.value ?? '') : '';
}

function wordsOf(shape: Shape): string[] {
  if (shape.form === 'choice') return shape.options.map(String);
  if (shape.form === 'boolean') return ['true', 'false'];
  if (shape.form === 'either') return shape.options.flatMap(wordsOf);
  return [
    ...(shape.suggestions ?? []),
    ...(shape.form === 'computed' || shape.form === 'list' ? wordsOf(shape.of) : []),
  ];
}
