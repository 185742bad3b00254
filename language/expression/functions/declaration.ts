import { isIsoDate } from '../../values/iso-date.ts';
import { describe, ValueError } from '../../values/error.ts';
import { approximate, asNumber, isInteger } from '../../values/numbers.ts';
import { asList } from '../../values/objects.ts';
import { compilePattern, type Pattern } from '../../values/pattern.ts';
import {
  Bytes,
  isList,
  isObject,
  toText,
  type Numeric,
  type Value,
  type ValueList,
  type ValueObject,
  type ValueType,
} from '../../values/value.ts';
import type { Type } from '../types.ts';

/** What an expression is evaluated in. */
export interface Scope {
  /** Milliseconds since 1970. */
  now(): number;
}

/** An `x => …` argument. */
export type Callback = (item: Value, index: number) => Value;

/** What an implementation is handed for each type of parameter. */
interface Arguments {
  any: Value;
  text: string;
  number: Numeric;
  integer: number;
  date: string;
  pattern: Pattern;
  /** Luxon's tokens. */
  format: string;
  /** Text (as UTF-8) or bytes. */
  data: string | Buffer;
  list: ValueList;
  object: ValueObject;
  function: Callback;
}

type ParameterType = keyof Arguments;

export interface Parameter {
  readonly name: string;
  readonly type: ParameterType;
  readonly optional?: true;
  /** The last parameter may be given any number of times. */
  readonly repeats?: true;
  /** For the first parameter: when it is null, so is the result. */
  readonly keepsNull?: true;
  /** For text, which otherwise takes null as empty. */
  readonly refusesNull?: true;
  /** Letter case and hyphens do not matter. */
  readonly oneOf?: readonly string[];
}

export interface FunctionDeclaration {
  readonly name: string;
  readonly params: readonly Parameter[];
  readonly result: ValueType | 'any';
  /** A closer type for the result, from the first two arguments. For `x => …` it is handed the type of the body. */
  readonly infer?: (first: Type, second: Type) => Type;
  /** Markdown. */
  readonly description: string;
  /** Each is an expression and the JSON of its result. `now()` is 2027-01-15T09:30:00.000Z in them. */
  readonly examples: readonly (readonly [expression: string, result: string])[];
  readonly run: (args: readonly unknown[], scope: Scope) => Value;
}

type ArgumentOf<P extends Parameter> = P extends { oneOf: readonly (infer Choice)[] } ? Choice : Arguments[P['type']];

type ArgumentsOf<Params> = Params extends readonly [infer P extends Parameter, ...infer Rest]
  ? P extends { repeats: true }
    ? ArgumentOf<P>[]
    : [ArgumentOf<P> | (P extends { optional: true } ? undefined : never), ...ArgumentsOf<Rest>]
  : [];

/** Declares a function. Its arguments reach `run` already checked and converted to their declared types. */
export function declare<const Params extends readonly Parameter[]>(
  declaration: Omit<FunctionDeclaration, 'params' | 'run'> & {
    readonly params: Params;
    readonly run: (args: ArgumentsOf<Params>, scope: Scope) => Value;
  },
): FunctionDeclaration {
  return declaration as unknown as FunctionDeclaration;
}

/** The parameter that takes the argument at that index. The call must not have too many. */
export function paramAt({ params }: FunctionDeclaration, index: number): Parameter {
  return params[Math.min(index, params.length - 1)] as Parameter;
}

const isScalar = (value: Value) => !isList(value) && !isObject(value) && !(value instanceof Bytes);

const parameterTypes: { [Type in ParameterType]: { wants: string; from(value: Value): Arguments[Type] | undefined } } =
  {
    any: { wants: 'a value', from: (value) => value },
    text: {
      wants: 'text',
      from: (value) => (typeof value === 'string' ? value : isScalar(value) ? toText(value) : undefined),
    },
    number: { wants: 'a number', from: asNumber },
    integer: {
      wants: 'a whole number',
      from(value) {
        const number = asNumber(value);
        return number !== undefined && isInteger(number) && Number.isSafeInteger(approximate(number))
          ? approximate(number)
          : undefined;
      },
    },
    date: {
      wants: 'an ISO 8601 date such as "2027-01-31T09:30:00Z"',
      from: (value) => (typeof value === 'string' && isIsoDate(value) ? value : undefined),
    },
    pattern: {
      wants: 'a regular expression as text',
      from: (value) => (typeof value === 'string' ? compilePattern(value) : undefined),
    },
    format: {
      wants: 'a date format as text',
      from: (value) => (typeof value === 'string' ? checkedFormat(value) : undefined),
    },
    // Null is refused, or a missing secret would be an empty key.
    data: {
      wants: 'text or bytes',
      from: (value) => (value instanceof Bytes ? value.data : value === null ? undefined : toText(value)),
    },
    list: { wants: 'a list', from: asList },
    object: { wants: 'an object', from: (value) => (isObject(value) ? value : value === null ? {} : undefined) },
    function: { wants: 'a function such as `x => x.id`', from: () => undefined },
  };

export function wrongArgument({ name }: FunctionDeclaration, param: Parameter, found: string): string {
  const wants = param.oneOf
    ? `one of ${param.oneOf.map((choice) => `"${choice}"`).join(', ')}`
    : parameterTypes[param.type].wants;
  return `\`${name}\` takes ${wants} as \`${param.name}\`, but got ${found}.`;
}

/** Converts a value for the parameter, or throws. Null for an optional parameter is the same as leaving it out. */
export function coercerOf(declaration: FunctionDeclaration, param: Parameter): (value: Value) => unknown {
  const { oneOf, keepsNull, refusesNull, optional } = param;
  const from = oneOf ? chooser(oneOf) : parameterTypes[param.type].from;
  return (value) => {
    if (value === null && (keepsNull || optional)) return keepsNull ? null : undefined;
    const argument = value === null && refusesNull ? undefined : from(value);
    if (argument === undefined) throw new ValueError(wrongArgument(declaration, param, describe(value)));
    return argument;
  };
}

function chooser(choices: readonly string[]): (value: Value) => string | undefined {
  const plain = (text: string) => text.toLowerCase().replaceAll('-', '');
  const byPlainName = new Map(choices.map((choice) => [plain(choice), choice]));
  return (value) => (typeof value === 'string' ? byPlainName.get(plain(value)) : undefined);
}

/** Other libraries' `YYYY` and `DD` mean something else to Luxon, which would write them without complaint. */
function checkedFormat(format: string): string {
  const tokens = format.replace(/'[^']*'/g, '');
  if (tokens.includes('YY') || (tokens.includes('DD') && tokens.includes('MM'))) {
    throw new ValueError('In a date format, the year is `yyyy` and the day is `dd`, in lower case.');
  }
  return format;
}
