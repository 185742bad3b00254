import { spanOf, type Entry } from '../../flow/model.ts';
import type { Param } from '../../flow/params.ts';
import { convert } from '../../values/convert.ts';
import { ValueError } from '../../values/error.ts';
import { compareNumbers } from '../../values/numbers.ts';
import { pathError } from '../../values/path.ts';
import { compilePattern } from '../../values/pattern.ts';
import type { FileContext, Rule } from '../rule.ts';

/** Settings of a param that cannot be read, or that no value can meet. */
export const paramSettings: Rule = {
  file(context) {
    const { file } = context;
    for (const { value } of (file.kind !== 'test' && file.model?.paramSets) || []) checkAll(context, value);
  },
  flow(context) {
    for (const { params } of [context.flow, ...context.steps]) checkAll(context, params);
  },
};

function checkAll({ report }: FileContext, params: readonly Entry<Param>[] = []): void {
  for (const { value: param } of params) {
    if (param.$node.kind !== 'map') continue;
    for (const [field, message] of Object.entries(faultsOf(param)))
      if (message) report('invalid-value', spanOf(param, field), message);
  }
}

function faultsOf(param: Param): Partial<Record<keyof Param, string | false | undefined>> {
  const { type, from = 'body', path, pattern, min, max, minLength, maxLength, default: fallback, oneOf } = param;
  const isWrongDefault =
    fallback?.kind === 'constant' && fallback.value !== null && convert(fallback.value, type) === undefined;
  return {
    path: path !== undefined && from === 'body' && pathError(path),
    pattern: pattern !== undefined && patternError(pattern),
    max:
      min !== undefined &&
      max !== undefined &&
      compareNumbers(min, max) > 0 &&
      '`max` is below `min`, so no value would do.',
    maxLength: (minLength ?? 0) > (maxLength ?? Infinity) && '`maxLength` is below `minLength`, so no value would do.',
    default: isWrongDefault && `The default is not of the param's type, \`${type}\`.`,
    oneOf: oneOf?.length === 0 && '`oneOf` is empty, so no value would do.',
  };
}

function patternError(pattern: string): string | undefined {
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    if (error instanceof ValueError) return error.message;
    throw error;
  }
}
