import type { Numeric } from './value.ts';

// Amounts of money are short, and as whole numbers of their smallest unit the processor computes them exactly.
// No two decimals of up to 15 digits share a double, so such a result also spells itself rightly.
// Each operation gives NaN for what it cannot do.

/** With more places, JavaScript would spell a small number with an exponent. */
const scales = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000];
const mostScale = 1_000_000;
const mostUnits = 1e15;

export function shortSum(a: Numeric, b: Numeric, sign: 1 | -1): number {
  const x = shortValue(a);
  const y = shortValue(b);
  const scale = Math.max(scaleOf(x), scaleOf(y));
  return fromUnits(unitsOf(x, scale) + sign * unitsOf(y, scale), scale);
}

export function shortProduct(a: Numeric, b: Numeric): number {
  const x = shortValue(a);
  const y = shortValue(b);
  const xScale = scaleOf(x);
  const yScale = scaleOf(y);
  return fromUnits(unitsOf(x, xScale) * unitsOf(y, yScale), xScale * yScale);
}

function shortValue(number: Numeric): number {
  if (typeof number === 'number') return number;
  return /^[-\d.]{1,15}$/.test(number.spelling) ? Number(number.spelling) : NaN;
}

function scaleOf(value: number): number {
  for (const scale of scales) if (unitsOf(value, scale) / scale === value) return scale;
  return NaN;
}

function unitsOf(value: number, scale: number): number {
  const units = Math.round(value * scale);
  return Math.abs(units) < mostUnits ? units : NaN;
}

function fromUnits(units: number, scale: number): number {
  // Adding zero turns -0 into 0.
  return Math.abs(units) < mostUnits && scale <= mostScale ? units / scale + 0 : NaN;
}
