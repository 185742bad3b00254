import type { Numeric, Value } from '../values/value.ts';
import type { Entry, ModelNode } from './model.ts';
import type { Template } from './template.ts';

/**
 * The vocabulary of declarations. A shape is plain data that says what may be written in one place; `T` is what
 * reading it gives. The JSON Schema, the model, completion, forms and the reference all come from shapes.
 *
 * A `text`, `integer`, `duration` or `size` may be written as `${…}` over constants and `env`. The model holds
 * that source text, whatever the field's type says, until the runner settles it (see settle.ts).
 */
export type Shape<T = unknown> = Described<T> & Form;

export type Form =
  | { readonly form: 'text'; readonly pattern?: string; readonly names?: NameRole; readonly verbatim?: true }
  | { readonly form: 'choice'; readonly options: readonly (string | boolean)[] }
  | { readonly form: 'integer'; readonly min?: number; readonly max?: number }
  | { readonly form: 'boolean' | 'number' | 'duration' | 'size' | 'literal' | 'condition' }
  | { readonly form: 'value'; readonly atLoad?: true }
  | { readonly form: 'template'; readonly names?: NameRole }
  | { readonly form: 'computed'; readonly of: Shape }
  | { readonly form: 'list'; readonly of: Shape; readonly orOne?: true }
  | { readonly form: 'map'; readonly of: Shape; readonly keys?: NameRole | 'template' }
  | { readonly form: 'either'; readonly options: readonly Shape[] }
  | { readonly form: 'tagged'; readonly types: Readonly<Record<string, ObjectShape>>; readonly untyped?: ObjectShape }
  | { readonly form: 'named'; readonly name: string }
  | ObjectForm;

interface Described<T> {
  readonly description: string;
  readonly required?: boolean;
  /** As a user would write it. */
  readonly default?: string | number | boolean;
  /** Finishes "expected …" when the form's own wording would mislead. */
  readonly expected?: string;
  /** YAML for the field's value. */
  readonly example?: string;
  /** Marks a password or key: it is masked wherever it is shown. */
  readonly secret?: true;
  /** Common values, for completion. */
  readonly suggestions?: readonly string[];
  readonly __read?: T;
}

export interface ObjectForm {
  readonly form: 'object';
  readonly fields: Fields;
  /** The field that a lone scalar stands for. */
  readonly shorthand?: string;
  /** Groups of fields of which at most one may be written, or exactly one if `required`. */
  readonly exclusive?: readonly { readonly fields: readonly string[]; readonly required?: true }[];
}
export type ObjectShape<T = unknown> = Described<T> & ObjectForm;
export type Fields = Readonly<Record<string, Shape>>;

export type ConnectorCategory = 'listener' | 'http' | 'sql' | 'queue';

/** What a piece of text names, which is all that navigation and the rules on names need to know of a field. */
export type NameRole =
  | { readonly declares: 'flow' | 'connector' | 'auth' | 'paramSet' | 'environment' | VariableKind }
  | { readonly uses: 'flow' | 'target' | 'step' | 'paramSet' | 'constant' | 'argument' }
  | { readonly uses: 'auth'; readonly direction: 'inbound' | 'outbound' }
  | { readonly uses: 'connector'; readonly category?: ConnectorCategory }
  | { readonly uses: 'queue' | 'topic'; readonly to: 'send' | 'receive' | 'inspect' };
type VariableKind = 'constant' | 'param' | 'variable' | 'step' | 'item';

export const namePattern = '^[A-Za-z_][A-Za-z0-9_]*$';

export type Read<S> = S extends { readonly __read?: infer T } ? T : never;
type Present = { readonly required: true } | { readonly default: unknown };
/** The declared fields of an object, as reading gives them. */
export type Settings<F> = { readonly [K in keyof F as F[K] extends Present ? K : never]: Read<F[K]> } & {
  readonly [K in keyof F as F[K] extends Present ? never : K]?: Read<F[K]>;
};
export type Model<F> = ModelNode & Settings<F>;

type Extra<Name extends Form['form'] = never> = Pick<
  Described<never>,
  'expected' | 'example' | 'secret' | 'suggestions'
> &
  ([Name] extends [never] ? unknown : Omit<Extract<Form, { form: Name }>, 'form' | 'of' | 'fields'>);

function plain<T, Options = Extra>(form: Form['form']) {
  return (description: string, extra?: Options) => ({ form, description, ...extra }) as Shape<T>;
}

export const text = plain<string, Extra<'text'>>('text');
export const boolean = plain<boolean>('boolean');
export const integer = plain<number, Extra<'integer'>>('integer');
export const number = plain<Numeric>('number');
/** Read as milliseconds. */
export const duration = plain<number>('duration');
/** Read as bytes. */
export const size = plain<number>('size');
/** Any YAML, taken as it is written. */
export const literal = plain<Value>('literal');
/** Any YAML, with `${…}` allowed in its text. */
export const value = plain<Template, Extra<'value'>>('value');
/** A scalar with `${…}` allowed, worked out in each run. */
export const template = plain<Template, Extra<'template'>>('template');
/** A bare expression. */
export const condition = plain<Template>('condition');

export function name(description: string, names: NameRole): Shape<string> {
  return { form: 'text', description, names, verbatim: true, ...('declares' in names && { pattern: namePattern }) };
}

export function choice<const Option extends string | boolean>(
  description: string,
  options: readonly Option[],
): Shape<Option> {
  return { form: 'choice', description, options };
}

/** A scalar of the given shape, or `${…}` that gives one in each run. */
export function computed(of: Shape, extra?: Extra): Shape<Template> {
  return { form: 'computed', description: of.description, of, ...extra };
}

export function list<T>(description: string, of: Shape<T>, extra?: Extra<'list'>): Shape<readonly T[]> {
  return { form: 'list', description, of, ...extra };
}

export function map<T>(description: string, of: Shape<T>, extra?: Extra<'map'>): Shape<readonly Entry<T>[]> {
  return { form: 'map', description, of, ...extra };
}

/** Options differ by what YAML they take. Among scalars, the first that fits is read. */
export function either<const Options extends readonly Shape[]>(
  description: string,
  options: Options,
  extra?: Extra,
): Shape<Read<Options[number]>> {
  return { form: 'either', description, options, ...extra };
}

export function object<F extends Fields>(
  description: string,
  fields: F,
  extra?: Extra<'object'>,
): ObjectShape<Model<F>> {
  return { form: 'object', description, fields, ...extra };
}

export type Tagged<Types> = { [K in keyof Types]: Read<Types[K]> & { readonly type: K } }[keyof Types];

/** An object whose `type` says which fields it has. */
export function tagged<Types extends Readonly<Record<string, ObjectShape>>>(
  description: string,
  types: Types,
): Shape<Tagged<Types>> {
  const withType = Object.entries(types).map(([type, shape]): [string, ObjectShape] => [
    type,
    { ...shape, fields: { type: required(choice(shape.description, [type])), ...shape.fields } },
  ]);
  return { form: 'tagged', description, types: Object.fromEntries(withType) };
}

/** Stands for one of the `definitions` in files.ts, which lets steps hold steps. */
export function named<T>(definition: string): Shape<T> {
  return { form: 'named', description: '', name: definition };
}

export function required<S extends Shape>(shape: S): S & { readonly required: true } {
  return { ...shape, required: true };
}

export function withDefault<S extends Shape>(
  shape: S,
  written: string | number | boolean,
): S & { readonly default: typeof written } {
  return { ...shape, default: written };
}
