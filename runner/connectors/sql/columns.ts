import { parseNumber } from '../../../language/values/numbers.ts';
import { objectOf } from '../../../language/values/objects.ts';
import type { Value, ValueObject } from '../../../language/values/value.ts';

export interface Column<Cell> {
  readonly name: string;
  /** Never sees a null. */
  read(cell: Cell): Value;
}

export function rowsOf<Cell>(
  columns: readonly Column<Cell>[],
  rows: readonly (readonly (Cell | null)[])[],
): ValueObject[] {
  return rows.map((cells) =>
    objectOf(
      columns.map(({ name, read }, index) => {
        const cell = cells[index] ?? null;
        return [name, cell === null ? null : read(cell)];
      }),
    ),
  );
}

/** NaN and the infinities are no numbers of ours, so they stay text. */
export function exactNumber(spelling: string): Value {
  return parseNumber(spelling) ?? spelling;
}

/** `2027-01-31 10:00:00+01` as `2027-01-31T10:00:00+01:00`. */
export function isoTimestamp(text: string): string {
  return text
    .replace(/(?<=^\d{4}-\d\d-\d\d) /, 'T')
    .replace(/(?<=:\d\d(?:\.\d+)?)[+-]\d\d$/, (offset) => (offset === '+00' ? 'Z' : `${offset}:00`));
}
