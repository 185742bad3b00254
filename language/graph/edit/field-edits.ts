import { containerOf } from '../../flow/shape-at.ts';
import { namePattern, type Shape } from '../../flow/shape.ts';
import type { ParsedFile } from '../../project/parsed-file.ts';
import { hasLeadingZero, plainValue } from '../../source/plain-scalar.ts';
import type { TextEdit } from '../../source/span.ts';
import { EditRefused, insertItem, removeAt, renameKey, setValue } from '../../source/yaml-edit.ts';
import { childOf } from '../../source/yaml-path.ts';
import { valueOf } from '../../source/yaml-value.ts';
import type { Value } from '../../values/value.ts';
import { itemsOf, keysOf } from '../flow/written.ts';
import type { Path } from '../graph.ts';
import { containerShape, declaredAt, exampleOf, freeName, isShort, shorthandOf, type Declared } from './declared.ts';

/** Writes what was typed into a form. Emptying a field that need not be there takes it out. */
export function setField(file: ParsedFile, path: Path, text: string): TextEdit[] {
  const place = declaredAt(file, path);
  const parent = declaredAt(file, path.slice(0, -1));
  if (text === '' && containerShape(parent).form === 'object' && !place.shape.required && !isShort(parent)) {
    return place.node ? removeAt(file.document, path) : [];
  }
  return writeField(file, path, typedValue(place, text));
}

/** Sets a field, whichever way the object around it is written. */
export function writeField(file: ParsedFile, path: Path, value: Value): TextEdit[] {
  const { document } = file;
  const parent = declaredAt(file, path.slice(0, -1));
  const name = String(path.at(-1));
  if (isShort(parent)) {
    const short = shorthandOf(parent)!;
    return setValue(document, parent.path, name === short ? value : { [short]: valueOf(parent.node!), [name]: value });
  }
  const shape = containerShape(parent);
  if (shape.form !== 'object' || childOf(parent.node, name)) return setValue(document, path, value);

  const rivals = (shape.exclusive ?? []).flatMap(({ fields }) => (fields.includes(name) ? fields : []));
  const rival = keysOf(parent.node).find((key) => rivals.includes(key));
  if (rival !== undefined) {
    const replaced = [...parent.path, rival];
    return [...renameKey(document, replaced, name), ...setValue(document, replaced, value)];
  }
  const order = Object.keys(shape.fields);
  const leads = ['id', 'description', 'when'];
  const later = leads.includes(name)
    ? order.filter((key) => !leads.slice(0, leads.indexOf(name)).includes(key))
    : order.slice(order.indexOf(name)).filter((key) => !leads.includes(key));
  return setValue(document, path, value, later);
}

export function renameField(file: ParsedFile, path: Path, name: string): TextEdit[] {
  const shape = containerShape(declaredAt(file, path.slice(0, -1)));
  const declares = shape.form === 'map' && typeof shape.keys === 'object' && 'declares' in shape.keys;
  if (declares && !new RegExp(namePattern).test(name)) {
    throw new EditRefused('A name takes letters, digits and `_`, and does not start with a digit.');
  }
  return renameKey(file.document, path, name);
}

export function growField(file: ParsedFile, path: Path): TextEdit[] {
  const place = declaredAt(file, path);
  const { node } = place;
  const shape = containerShape(place);
  const member = shape.form === 'list' || shape.form === 'map' ? exampleOf(shape.of) : '';
  if (node?.kind === 'list') return insertItem(file.document, path, itemsOf(node).length, member);
  if (node?.kind === 'map') {
    return setValue(file.document, [...path, freeName('name', (name) => Boolean(childOf(node, name)))], member);
  }
  if (shape.form === 'map' || shape.form === 'value' || shape.form === 'literal')
    return writeField(file, path, { name: member });
  return writeField(file, path, exampleOf(place.shape));
}

function typedValue({ shape, node }: Declared, text: string): Value {
  if (shape.form === 'list') {
    const items = text.split(',').map((item) => asYamlReads(item.trim()));
    return items.length === 1 && node?.kind !== 'list' ? items[0]! : items;
  }
  // Digits that were quoted, as in a code of "2000", stay text.
  const wasQuoted = node?.kind === 'scalar' && typeof node.value === 'string' && asYamlReads(node.value) !== node.value;
  return takesText(shape) || wasQuoted ? text : asYamlReads(text);
}

function takesText(shape: Shape): boolean {
  return shape.form === 'text' || shape.form === 'template' || containerOf(shape) !== undefined;
}

/** A number, boolean or null only if it is written back just as it was typed. */
function asYamlReads(text: string): Value {
  const value = text === '' || hasLeadingZero(text) ? text : plainValue(text);
  return String(value) === text ? value : text;
}
