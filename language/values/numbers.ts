import { Decimal } from 'decimal.js';
import { limits } from '../limits.ts';
import { ValueError } from './error.ts';
import { shortProduct, shortSum } from './short-decimals.ts';
import { isNumber, numberSpelled, type Numeric, type Value } from './value.ts';

const maxDigits = limits.numberDigits.value;

/** Wide enough that no sum, product or remainder of numbers within the limit is ever rounded. */
const Wide = Decimal.clone({ precision: 4 * maxDigits + 1, modulo: Decimal.ROUND_DOWN });
const Quotient = Decimal.clone({ precision: 34, rounding: Decimal.ROUND_HALF_UP });

const jsonNumber = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const looseNumber = /^(?:\+|(-))?(?=\.?\d)(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/;

/** The number that the text spells in decimal notation. `+5`, `007` and `.5` count; blanks and separators do not. */
export function parseNumber(text: string): Numeric | undefined {
  if (jsonNumber.test(text)) return numberSpelled(text);
  const match = looseNumber.exec(text);
  if (!match) return undefined;
  const [, sign = '', whole = '', fraction, exponent = ''] = match;
  return numberSpelled(`${sign}${whole.replace(/^0+/, '') || '0'}${fraction ? `.${fraction}` : ''}${exponent}`);
}

/** A number as it is, or the one that a text spells. */
export function asNumber(value: Value): Numeric | undefined {
  if (isNumber(value)) return value;
  return typeof value === 'string' ? parseNumber(value) : undefined;
}

/** The nearest JavaScript number. */
export function approximate(number: Numeric): number {
  return typeof number === 'number' ? number : Number(number.spelling);
}

/** Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  // Rounding keeps order, so the digits matter only when both round to the same double.
  const x = approximate(a);
  const y = approximate(b);
  if (x !== y) return x < y ? -1 : 1;
  return typeof a === 'number' && typeof b === 'number' ? 0 : decimal(a).comparedTo(decimal(b));
}

export function isInteger(number: Numeric): boolean {
  return typeof number === 'number' ? Number.isInteger(number) : decimal(number).isInteger();
}

/** One spelling for all numbers that are equal. */
export function canonicalSpelling(number: Numeric): string {
  return decimal(number).toString();
}

function decimal(number: Numeric): Decimal {
  if (typeof number === 'number') return new Wide(number);
  // decimal.js turns exponents past 9e15 into zero or infinity, and zero would slip under the limit.
  return new Wide(number.spelling.replace(/(e[+-]?)0*[1-9]\d{15,}$/i, (_, mark) => `${mark}${10 ** 15}`));
}

function withinLimit(number: Decimal): Decimal {
  if (number.e < maxDigits && number.decimalPlaces() <= maxDigits) return number;
  throw new ValueError(`Arithmetic takes numbers of at most ${maxDigits} digits before and after the point.`);
}

function operand(number: Numeric): Decimal {
  return withinLimit(decimal(number));
}

function computed(number: Decimal): Numeric {
  return numberSpelled(withinLimit(number).toFixed());
}

/** Makes an operation that uses the processor when both operands and the result are safe integers, or `short` can. */
function operation(
  native: (a: number, b: number) => number,
  exact: (a: Decimal, b: Decimal) => Decimal,
  short?: (a: Numeric, b: Numeric) => number,
) {
  return (a: Numeric, b: Numeric): Numeric => {
    if (Number.isSafeInteger(a) && Number.isSafeInteger(b)) {
      const result = native(a as number, b as number);
      // Adding zero turns -0 into 0.
      if (Number.isSafeInteger(result)) return result + 0;
    }
    const quick = short ? short(a, b) : NaN;
    return Number.isNaN(quick) ? computed(exact(operand(a), operand(b))) : quick;
  };
}

function divisor(number: Decimal): Decimal {
  if (number.isZero()) throw new ValueError('Division by zero.');
  return number;
}

export const add = operation(
  (a, b) => a + b,
  (a, b) => a.plus(b),
  (a, b) => shortSum(a, b, 1),
);

export const subtract = operation(
  (a, b) => a - b,
  (a, b) => a.minus(b),
  (a, b) => shortSum(a, b, -1),
);

export const multiply = operation(
  (a, b) => a * b,
  (a, b) => a.times(b),
  shortProduct,
);

export const divide = operation(
  (a, b) => (a % b === 0 ? a / b : Number.NaN),
  (a, b) => Quotient.div(a, divisor(b)),
);

/** Has the sign of the dividend. */
export const remainder = operation(
  (a, b) => a % b,
  (a, b) => a.mod(divisor(b)),
);

const roundings = { halfAwayFromZero: Decimal.ROUND_HALF_UP, floor: Decimal.ROUND_FLOOR, ceil: Decimal.ROUND_CEIL };

/** Rounds to a number of decimal places. Negative places round to tens, hundreds and so on. */
export function round(number: Numeric, places: number, rounding: keyof typeof roundings): Numeric {
  if (places >= 0 && Number.isSafeInteger(number)) return number;
  const mode = roundings[rounding];
  if (places < 0) return computed(operand(number).toNearest(withinLimit(new Wide(`1e${-places}`)), mode));
  return computed(operand(number).toDecimalPlaces(Math.min(places, maxDigits), mode));
}

/** The number rounded half away from zero, and spelled with exactly that many decimal places. */
export function withPlaces(number: Numeric, places: number): Numeric {
  if (places < 0 || places > maxDigits) throw new ValueError(`The places must be from 0 to ${maxDigits}.`);
  return numberSpelled(decimal(round(number, places, 'halfAwayFromZero')).toFixed(places));
}
