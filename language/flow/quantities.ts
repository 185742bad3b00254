import { toText, type Value } from '../values/value.ts';

interface Quantity {
  readonly pattern: string;
  readonly expected: string;
  /** The amount in the base unit, which a bare number is in. */
  parse(value: Value): number | undefined;
}

function quantity(units: Readonly<Record<string, number>>, expected: string): Quantity {
  const pattern = `^([0-9]+(?:\\.[0-9]+)?) ?(${Object.keys(units).join('|')})?$`;
  const matcher = new RegExp(pattern);
  return {
    pattern,
    expected,
    parse(value) {
      const [, amount, unit] = matcher.exec(toText(value)) ?? [];
      if (amount === undefined) return undefined;
      // Rounding removes binary noise, as in 1.1 * 1000.
      return Number((Number(amount) * (units[unit ?? ''] ?? 1)).toPrecision(15));
    },
  };
}

export const quantities = {
  duration: quantity(
    { ns: 1e-6, us: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 },
    'a duration such as 250ms, 5s, 2m, 1h or 1d',
  ),
  size: quantity({ B: 1, KB: 2 ** 10, MB: 2 ** 20, GB: 2 ** 30 }, 'a size such as 512KB, 32MB or 1GB'),
};

/** Milliseconds in the largest unit that divides them, as a user would write them. */
export function formatDuration(ms: number): string {
  const units = [
    ['d', 86_400_000],
    ['h', 3_600_000],
    ['m', 60_000],
    ['s', 1000],
  ] as const;
  const [unit, length] = units.find(([, each]) => ms > 0 && ms % each === 0) ?? ['ms', 1];
  return `${ms / length}${unit}`;
}
