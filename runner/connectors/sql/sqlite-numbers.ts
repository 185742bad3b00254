import type { SQLInputValue } from 'node:sqlite';
import type { Cell } from './sqlite-messages.ts';

// SQLite's numbers are 64-bit integers and doubles. See "Type Affinity" in its "Datatypes In SQLite".

export interface TableColumn {
  readonly name: string;
  readonly type: string;
}

export interface Binding {
  readonly value: SQLInputValue;
  /** In an expression, the cast makes a comparison with a text column go by value. */
  readonly asReal?: true;
}

/** How to bind a number that goes into that column, or into none. */
export function bindDecimal(spelling: string, column: TableColumn | undefined): Binding {
  const affinity = column && affinityOf(column.type);
  if (affinity === 'text') return { value: spelling };
  const whole = /^(-?\d+)(\.0+)?$/.exec(spelling);
  const fitsDouble = significantDigits(spelling) === significantDigits(String(Number(spelling)));
  if (whole?.[1] && !(whole[2] && fitsDouble)) {
    const integer = BigInt(whole[1]);
    if (BigInt.asIntN(64, integer) === integer) return { value: integer };
  }
  if (fitsDouble || affinity === 'real') return { value: Number(spelling), ...(!column && { asReal: true }) };
  if (affinity !== 'numeric') return { value: spelling };
  throw new Error(
    `The ${column?.type} column ${column?.name} would lose digits of this number, since SQLite keeps about 15. ` +
      'Round the number, or declare the column as text.',
  );
}

/** Text stays text, but a numeric column turns it into a number, which must not lose digits either. */
export function bindNumeral(text: string, column: TableColumn | undefined): Binding {
  return column && affinityOf(column.type) === 'numeric' ? bindDecimal(text, column) : { value: text };
}

/** Gives a column declared as `decimal(10, 2)` its two places back, as other databases do. */
export function readNumber(value: number | bigint, declaredType: string | null): Cell {
  const scale = Number(/^(?:dec|num)\w*\s*\(\s*\d+\s*,\s*(\d+)/i.exec(declaredType ?? '')?.[1] ?? 0);
  const spelling = String(value);
  if (scale > 0 && /^[-\d.]+$/.test(spelling)) {
    const [whole, fraction = ''] = spelling.split('.');
    return { decimal: `${whole}.${fraction.padEnd(scale, '0')}` };
  }
  return Number.isSafeInteger(Number(value)) ? Number(value) : { decimal: spelling };
}

function affinityOf(type: string): 'numeric' | 'text' | 'real' | 'none' {
  if (/int/i.test(type)) return 'numeric';
  if (/char|clob|text/i.test(type)) return 'text';
  if (/blob|^any$|^$/i.test(type)) return 'none';
  return /real|floa|doub/i.test(type) ? 'real' : 'numeric';
}

function significantDigits(spelling: string): string {
  return spelling.replace(/e.*|[-.]/gi, '').replace(/^0+|(?<!0)0+$/g, '');
}
