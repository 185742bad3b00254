import type { Entry } from '../../language/flow/model.ts';
import { placeOfParam, type Param } from '../../language/flow/params.ts';
import { convert } from '../../language/values/convert.ts';
import { equals } from '../../language/values/equality.ts';
import { compareNumbers } from '../../language/values/numbers.ts';
import { fieldOf } from '../../language/values/objects.ts';
import { compilePath } from '../../language/values/path.ts';
import { compilePattern } from '../../language/values/pattern.ts';
import { isList, isNumber, toText, type Value } from '../../language/values/value.ts';
import type { CompileContext, Compiled } from './context.ts';
import type { Frame } from './frame.ts';

type ParamPlace = NonNullable<Param['from']>;

/** Where params are read: a request, a step's result, or a caller. */
export interface ParamSource {
  /** A value that is handed over by name, and so needs no looking for. */
  given?(name: string): Value | undefined;
  part(place: ParamPlace): Value;
  /** XML and forms write an empty list by leaving it out. */
  readonly omitsEmptyLists?: boolean;
  /** Whether a missing param is null, not a fault. */
  readonly allowsMissing?: boolean | undefined;
}

export function omitsEmptyLists(contentType: string | undefined): boolean {
  return contentType !== undefined && /xml|form/i.test(contentType);
}

/** Sets each param, to null if it is bad, and gives a sentence that names every bad one. */
export type ParamBinder = (frame: Frame, source: ParamSource) => string | undefined;

/** `captures` are the names that the HTTP path captures, which are read from there unless `from` says otherwise. */
export function compileParams(
  params: readonly Entry<Param>[],
  context: CompileContext,
  captures: readonly string[] = [],
): ParamBinder {
  const binders = params.map((param) => compileParam(param.name, param.value, placeOfParam(param, captures), context));
  return (frame, source) => {
    let faults: string | undefined;
    for (const bind of binders) {
      const fault = bind(frame, source);
      if (fault) faults = faults ? `${faults}; ${fault}` : fault;
    }
    return faults && `${faults}.`;
  };
}

const typeNames = {
  text: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  date: 'an ISO 8601 date',
  list: 'a list',
  object: 'an object',
  any: 'a value',
};

function compileParam(name: string, param: Param, place: ParamPlace, context: CompileContext): ParamBinder {
  const slot = context.slots.of(name);
  const { type, path = name } = param;
  const read =
    place === 'body'
      ? compilePath(path)
      : (part: Value) => fieldOf(part, place === 'header' ? path.toLowerCase() : path);
  const fallback: Compiled<Value> | undefined = param.default && context.value(param.default);
  const checks = checksOf(param);
  const where = place === 'body' ? (path === name ? '' : ` (${path})`) : ` (${place} ${path})`;
  const keepsEmptyText = type === 'text' || type === 'any';

  return (frame, source) => {
    const given = source.given?.(name);
    let found = given === undefined ? read(source.part(place)) : given;
    // XML, forms and queries have no null, and write a missing number or date as nothing.
    if (found === '' && !keepsEmptyText) found = null;
    if (found === null && fallback) found = fallback(frame);
    const value = convert(found, type);
    // Converting may respell it, as 4821.0 becomes 4821.
    if (param.secret) frame.run.addSecret([found, value ?? null]);
    const fault = faultOf(found, value, source);
    frame.assign(slot, fault ? null : (value ?? null));
    return fault && `${name}${where} ${fault}`;
  };

  function faultOf(found: Value, value: Value | undefined, source: ParamSource): string | undefined {
    if (value === undefined) return `must be ${typeNames[type]}`;
    if (found === null && (param.optional || fallback || source.allowsMissing)) return undefined;
    if (found === null && !(type === 'list' && place === 'body' && source.omitsEmptyLists)) return 'is required';
    return checks.find((check) => !check.holds(value))?.fault;
  }
}

interface Check {
  holds(value: Value): boolean;
  readonly fault: string;
}

function checksOf({ min, max, minLength, maxLength, pattern, oneOf }: Param): Check[] {
  const checks: Check[] = [];
  const add = (fault: string, holds: Check['holds']) => checks.push({ fault, holds });
  if (min !== undefined) add(`must be at least ${min}`, (value) => isNumber(value) && compareNumbers(value, min) >= 0);
  if (max !== undefined) add(`must be at most ${max}`, (value) => isNumber(value) && compareNumbers(value, max) <= 0);
  if (minLength !== undefined)
    add(`must have a length of at least ${minLength}`, (value) => lengthOf(value) >= minLength);
  if (maxLength !== undefined)
    add(`must have a length of at most ${maxLength}`, (value) => lengthOf(value) <= maxLength);
  if (pattern !== undefined) {
    const matcher = compilePattern(pattern);
    add(`must match ${pattern}`, (value) => matcher.test(toText(value)));
  }
  if (oneOf)
    add(`must be one of ${oneOf.map(toText).join(', ')}`, (value) => oneOf.some((allowed) => equals(allowed, value)));
  return checks;
}

function lengthOf(value: Value): number {
  return isList(value) ? value.length : Array.from(toText(value)).length;
}
