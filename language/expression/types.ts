import { isList, isObject, typeOf, type Value } from '../values/value.ts';

/** What is known of a value before a run. A value of any type may also turn out to be null. */
export type Type =
  | { readonly kind: 'unknown' | 'null' | 'boolean' | 'number' | 'text' | 'bytes' }
  | { readonly kind: 'list'; readonly item: Type }
  /** The fields that are known. There may be others. */
  | { readonly kind: 'object'; readonly fields: Readonly<Record<string, Type>> };

export const unknownType: Type = { kind: 'unknown' };

export function listType(item: Type = unknownType): Type {
  return { kind: 'list', item };
}

export function objectType(fields: Readonly<Record<string, Type>> = {}): Type {
  return { kind: 'object', fields };
}

/** The type that a param's type or a function's result names, such as `integer` or `any`. */
export function namedType(name: string): Type {
  if (name === 'list') return listType();
  if (name === 'object') return objectType();
  if (name === 'integer' || name === 'number') return { kind: 'number' };
  if (name === 'date' || name === 'text') return { kind: 'text' };
  return name === 'null' || name === 'boolean' || name === 'bytes' ? { kind: name } : unknownType;
}

export function typeOfValue(value: Value): Type {
  if (isList(value)) return listType(commonType(value.map(typeOfValue)));
  if (!isObject(value)) return namedType(typeOf(value));
  return objectType(Object.fromEntries(Object.entries(value).map(([name, field]) => [name, typeOfValue(field)])));
}

/** What holds for a value that may be of any of the types. */
export function commonType(types: readonly Type[]): Type {
  const present = types.filter(({ kind }) => kind !== 'null');
  const [first = types[0] ?? unknownType] = present;
  if (present.length < 2) return first;
  if (present.some(({ kind }) => kind !== first.kind)) return unknownType;
  if (first.kind === 'list') return listType(commonType(present.map(itemType)));
  if (first.kind !== 'object') return first;
  const names = new Set(present.flatMap((type) => (type.kind === 'object' ? Object.keys(type.fields) : [])));
  return objectType(
    Object.fromEntries(Array.from(names, (name) => [name, commonType(present.map((type) => fieldType(type, name)))])),
  );
}

/** The type of each item when the value is taken as a list, where a lone value is a list of one. */
export function itemType(type: Type): Type {
  if (type.kind === 'list') return type.item;
  return type.kind === 'null' ? unknownType : type;
}

export function fieldType(type: Type, name: string): Type {
  if (type.kind === 'object') return (Object.hasOwn(type.fields, name) && type.fields[name]) || unknownType;
  return name === 'length' && (type.kind === 'list' || type.kind === 'text') ? { kind: 'number' } : unknownType;
}

/** The type as the editor shows it, such as `list of { id: text }`. */
export function typeLabel(type: Type): string {
  if (type.kind === 'list') return type.item.kind === 'unknown' ? 'list' : `list of ${typeLabel(type.item)}`;
  if (type.kind !== 'object') return type.kind === 'unknown' ? 'any' : type.kind;
  const fields = Object.entries(type.fields).map(([name, field]) => `${name}: ${typeLabel(field)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : 'object';
}
