import type { Problem } from '../diagnostic.ts';
import type { Expression } from '../expression/syntax.ts';
import { spanInScalar } from '../source/scalar-offsets.ts';
import type { SourceFile } from '../source/span.ts';
import {
  entryOf,
  type YamlDocument,
  type YamlEntry,
  type YamlMap,
  type YamlNode,
  type YamlScalar,
} from '../source/yaml-tree.ts';
import { valueOf } from '../source/yaml-value.ts';
import { fileShapes, type FileKind } from './files.ts';
import type { Entry, ModelNode } from './model.ts';
import { scalarAs, settlesAtLoad } from './scalars.ts';
import { shapeFor } from './shape-at.ts';
import { conflictingField, invalidName, invalidValue, missingField, unknownField } from './shape-problems.ts';
import { choice, type Fields, type NameRole, type ObjectShape, type Shape } from './shape.ts';
import { holdsExpression, readCondition, readKey, readTemplate, type OnExpressions } from './template.ts';
import { validate, type Faults } from './validate.ts';

type ReadFile = SourceFile & { readonly document: YamlDocument };

/** A place in the model: a field of an object. The object may be one that was too faulty to keep. */
export interface Site {
  readonly owner: ModelNode;
  readonly field: string;
  readonly node: YamlScalar;
}

export interface NameSite extends Site {
  readonly name: string;
  readonly role: NameRole;
}

export interface ExpressionSite extends Site {
  /** Their offsets are into the scalar's decoded text. */
  readonly expressions: readonly Expression[];
  /** At load, only constants and `env` are known. */
  readonly atLoad: boolean;
  readonly isCondition: boolean;
}

export interface Reading<T> {
  readonly model: T | undefined;
  readonly problems: readonly Problem[];
  /** Every name that the file declares or uses, and every scalar that holds expressions, in source order. */
  readonly names: readonly NameSite[];
  readonly expressions: readonly ExpressionSite[];
}

/** Reads as much of a file as fits its declarations. What does not fit is reported once and left out. */
export function readModel<T>(kind: FileKind, file: ReadFile, root: YamlNode): Reading<T> {
  const reader = new Reader(file, validate(kind, root));
  const model = reader.read(fileShapes[kind], root, { owner: undefined, field: '', key: undefined }) as T | undefined;
  return { model, problems: reader.problems, names: reader.names, expressions: reader.expressions };
}

interface Place {
  readonly owner: ModelNode | undefined;
  readonly field: string;
  readonly key: YamlScalar | undefined;
}

type Draft = { -readonly [K in keyof ModelNode]: ModelNode[K] } & Record<string, unknown>;

class Reader {
  readonly problems: Problem[] = [];
  readonly names: NameSite[] = [];
  readonly expressions: ExpressionSite[] = [];
  readonly #file: ReadFile;
  readonly #faults: ReadonlyMap<YamlNode, Faults>;

  constructor(file: ReadFile, faults: ReadonlyMap<YamlNode, Faults>) {
    this.#file = file;
    this.#faults = faults;
  }

  read(declared: Shape, node: YamlNode, place: Place): unknown {
    if (this.#faults.get(node)?.invalid)
      return this.#reject(invalidValue(declared, node, place.field, place.key), place.owner);
    const shape = shapeFor(declared, node);
    switch (shape.form) {
      case 'object':
        return this.#object(shape, node, place);
      case 'tagged':
        return node.kind === 'map' ? this.#untagged(Object.keys(shape.types), node, place) : undefined;
      case 'list': {
        const items = node.kind === 'list' ? node.items : shape.orOne ? [node] : [];
        return items.map((item) => this.read(shape.of, item, place)).filter((item) => item !== undefined);
      }
      case 'map':
        return node.kind === 'map' ? this.#map(shape, node, place) : [];
      case 'literal':
        return valueOf(node);
      case 'value':
        return readTemplate(node, this.#listener(place, shape.atLoad));
      default:
        return node.kind === 'scalar' ? this.#scalar(shape, node, place) : undefined;
    }
  }

  #scalar(shape: Shape, node: YamlScalar, place: Place): unknown {
    if (shape.form === 'condition')
      return readCondition(node, this.#listener(place, false, true)) ?? this.#reject(undefined, place.owner);
    const isComputed = holdsExpression(node.value);
    if ('names' in shape && shape.names && !(isComputed && (shape.form === 'template' || settlesAtLoad(shape)))) {
      this.#name(String(node.value), shape.names, node, place);
    }
    if (shape.form === 'template' || shape.form === 'computed') return readTemplate(node, this.#listener(place));
    if (!isComputed || !settlesAtLoad(shape)) {
      return (
        scalarAs(shape, node.value) ?? this.#reject(invalidValue(shape, node, place.field, place.key), place.owner)
      );
    }
    readTemplate(node, this.#listener(place, true));
    return node.value;
  }

  #map(shape: Shape & { form: 'map' }, node: YamlMap, place: Place): Entry<unknown>[] {
    const { keys } = shape;
    const entries: Entry<unknown>[] = [];
    for (const entry of node.entries) {
      const { name, key } = entry;
      if (typeof keys === 'object' && 'declares' in keys && name.startsWith('x-')) continue;
      if (this.#faults.get(node)?.badNames.has(name)) this.problems.push(invalidName(entry));
      if (keys === 'template') readKey(name, key, this.#listener(place));
      else if (keys) this.#name(name, keys, key, place);
      const value = this.read(shape.of, entry.value, { owner: place.owner, field: place.field, key });
      if (value !== undefined) entries.push({ name, key, value });
    }
    return entries;
  }

  #object(shape: ObjectShape, node: YamlNode, place: Place): ModelNode | undefined {
    const model: Draft = {
      $shape: shape,
      $file: this.#file,
      $node: node,
      $parent: place.owner,
      $field: place.field,
      $key: place.key,
      $incomplete: false,
    };
    const { defaults, required } = summaryOf(shape.fields);
    Object.assign(model, defaults);
    if (node.kind === 'map') this.#fields(shape, node, model, place.key);
    else if (shape.shorthand) this.#field(model, shape.shorthand, node, place.key);
    const isWhole =
      (node.kind !== 'map' || this.#hasExclusives(shape, node, place)) && required.every((field) => field in model);
    return isWhole ? model : this.#reject(undefined, model);
  }

  #fields(shape: ObjectShape, node: YamlMap, model: Draft, key: YamlScalar | undefined): void {
    const faults = this.#faults.get(node);
    for (const entry of node.entries) {
      if (Object.hasOwn(shape.fields, entry.name)) this.#field(model, entry.name, entry.value, entry.key);
      else if (faults?.unknown.has(entry.name)) this.#reject(unknownField(this.#file, shape, node, entry), model);
    }
    // An unknown field is most likely the missing one, misspelt.
    if (!faults || faults.unknown.size > 0) return;
    for (const field of faults.missing) this.#reject(missingField(this.#file, shape.fields, [field], node, key), model);
  }

  #field(model: Draft, field: string, node: YamlNode, key: YamlScalar | undefined): void {
    const shape = model.$shape.fields[field];
    const value = shape && this.read(shape, node, { owner: model, field, key });
    if (value !== undefined) model[field] = value;
  }

  #hasExclusives(shape: ObjectShape, node: YamlMap, place: Place): boolean {
    let isWhole = true;
    for (const group of shape.exclusive ?? []) {
      const written: YamlEntry[] = node.entries.filter((entry) => group.fields.includes(entry.name));
      const [first, second] = written;
      if (first && second) this.#reject(conflictingField(first, second), place.owner);
      if (first || !group.required) continue;
      isWhole = false;
      if (!this.#faults.get(node)?.unknown.size)
        this.problems.push(missingField(this.#file, shape.fields, group.fields, node, place.key));
    }
    return isWhole;
  }

  #untagged(types: readonly string[], node: YamlMap, place: Place): undefined {
    const type = entryOf(node, 'type');
    const problem = type
      ? invalidValue(choice('', types), type.value, 'type', type.key)
      : missingField(this.#file, { type: choice('', types) }, ['type'], node, place.key);
    return this.#reject(problem, place.owner);
  }

  #name(name: string, role: NameRole, node: YamlScalar, { owner, field }: Place): void {
    if (owner) this.names.push({ name, role, node, owner, field });
  }

  #listener({ owner, field }: Place, atLoad = false, isCondition = false): OnExpressions {
    return (node, expressions, errors) => {
      if (owner) this.expressions.push({ owner, field, node, expressions, atLoad, isCondition });
      for (const error of errors) {
        this.problems.push({
          code: 'expression-syntax',
          message: error.message,
          ...spanInScalar(this.#file.text, node, error),
        });
      }
    };
  }

  #reject(problem: Problem | undefined, owner: ModelNode | undefined): undefined {
    if (problem) this.problems.push(problem);
    for (let model = owner; model; model = model.$parent) (model as Draft).$incomplete = true;
    return undefined;
  }
}

const summaries = new WeakMap<Fields, { defaults: Record<string, unknown>; required: string[] }>();

/** A shape's defaults as the model holds them, and its required fields. */
export function summaryOf(fields: Fields): { defaults: Record<string, unknown>; required: string[] } {
  let summary = summaries.get(fields);
  if (!summary) {
    summary = { defaults: {}, required: [] };
    for (const [name, field] of Object.entries(fields)) {
      if (field.required) summary.required.push(name);
      if (field.default !== undefined) summary.defaults[name] = scalarAs(field, field.default);
    }
    summaries.set(fields, summary);
  }
  return summary;
}
