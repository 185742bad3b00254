import { describe } from '../values/error.ts';
import { parseNumber } from '../values/numbers.ts';
import { asList, fieldOf } from '../values/objects.ts';
import { isList, isObject, toText, type Value, type ValueList } from '../values/value.ts';
import { FormatError } from './error.ts';

export interface CsvOptions {
  /** A comma by default. */
  readonly separator?: string | undefined;
  /** Whether the first row names the columns. True by default. */
  readonly header?: boolean | undefined;
  /** In reading, the names of the columns, in place of the header's. In writing, the fields to write. */
  readonly columns?: readonly string[] | undefined;
}

export function separatorOf({ separator = ',' }: CsvOptions): string {
  if (separator === '' || /["\r\n]/.test(separator)) {
    throw new FormatError('A CSV separator cannot be empty, a quote or a line break');
  }
  return separator;
}

/** Puts `'` before text that a spreadsheet would run as a formula. Numbers such as -5 are left alone. */
export function defuseFormula(text: string): string {
  return /^(?: *[=+\-@]|[\t\r])/.test(text) && text.length > 1 && parseNumber(text) === undefined ? `'${text}` : text;
}

/** One field, in quotes if it needs them. */
export function csvField(text: string, separator: string): string {
  const field = defuseFormula(text);
  // A spreadsheet may split on a semicolon or tab whatever the separator is.
  const plain = !/["\r\n;\t]/.test(field) && !field.includes(separator);
  return plain ? field : `"${field.replaceAll('"', '""')}"`;
}

/** Writes a list of objects or of lists. Each row ends with CRLF, as in RFC 4180. */
export function writeCsv(value: Value, options: CsvOptions = {}): string {
  const separator = separatorOf(options);
  const rows = asList(value);
  const columns = options.columns ?? keysIn(rows);
  const line = (fields: ValueList) =>
    `${fields.map((field) => csvField(toText(field), separator)).join(separator)}\r\n`;
  let text = options.header !== false && columns.length > 0 ? line(columns) : '';
  for (const [index, row] of rows.entries()) {
    if (isList(row)) text += line(row);
    else if (isObject(row)) text += line(columns.map((column) => fieldOf(row, column)));
    else throw new FormatError(`A CSV row must be an object or a list, but row ${index + 1} is ${describe(row)}`);
  }
  return text;
}

function keysIn(rows: ValueList): string[] {
  const keys = new Set<string>();
  for (const row of rows) if (isObject(row)) for (const key of Object.keys(row)) keys.add(key);
  return [...keys];
}
