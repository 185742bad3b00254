import { convert } from '../values/convert.ts';
import { toText, type Value } from '../values/value.ts';
import { quantities } from './quantities.ts';
import type { Shape } from './shape.ts';

/** What a scalar means in a field of the given shape, or nothing if it does not fit. */
export function scalarAs(shape: Shape, value: Value): Value | undefined {
  if (value === null) return undefined;
  switch (shape.form) {
    case 'text':
      return !shape.pattern || new RegExp(shape.pattern).test(toText(value)) ? convert(value, 'text') : undefined;
    case 'integer': {
      const whole = Number(convert(value, 'integer'));
      return whole >= (shape.min ?? 0) && whole <= (shape.max ?? Number.MAX_SAFE_INTEGER) ? whole : undefined;
    }
    case 'duration':
    case 'size':
      return quantities[shape.form].parse(value);
    case 'choice':
      return shape.options.find((option) => option === value);
    case 'boolean':
    case 'number':
      return convert(value, shape.form);
    case 'computed':
      return scalarAs(shape.of, value);
    case 'either':
      return shape.options.map((option) => scalarAs(option, value)).find((meaning) => meaning !== undefined);
    default:
      return undefined;
  }
}

/** Whether `${…}` in such a field is worked out once, when the project loads. */
export function settlesAtLoad(shape: Shape): boolean {
  if (shape.form === 'either') return shape.options.some(settlesAtLoad);
  return shape.form === 'text' ? !shape.verbatim : ['integer', 'duration', 'size'].includes(shape.form);
}
