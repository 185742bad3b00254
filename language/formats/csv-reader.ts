import { CsvError, parse, type Options } from 'csv-parse/sync';
import { describe } from '../values/error.ts';
import { objectOf } from '../values/objects.ts';
import type { Value } from '../values/value.ts';
import { counted } from '../wording.ts';
import { BadRow, BadRowsError, type Row } from './bad-rows.ts';
import { separatorOf, type CsvOptions } from './csv-writer.ts';
import { FormatError } from './error.ts';

/** Reads rows as objects, or as lists when there are no names for the columns. Every field is text. */
export function parseCsv(text: string, options: CsvOptions = {}): Value[] {
  const read = csvRowReader(options);
  try {
    const rows = parse(text, csvParserOptions(options))
      .map(read)
      .filter((row) => row !== undefined);
    const bad = rows.find((row) => row instanceof BadRow);
    if (bad) throw new BadRowsError(bad, rows);
    return rows as Value[];
  } catch (error) {
    throw csvFailure(error);
  }
}

/** For csv-parse, whole or streaming. Each record that it gives goes through one `csvRowReader`. */
export function csvParserOptions(options: CsvOptions): Options {
  return {
    delimiter: separatorOf(options),
    record_delimiter: ['\r\n', '\n', '\r'],
    bom: true,
    // The row reader counts the fields, after it has passed over the blank rows.
    relax_column_count: true,
  };
}

/** Turns one file's records into values, in order. The header and rows with nothing in them give undefined. */
export function csvRowReader({ separator, header = true, columns }: CsvOptions): (record: string[]) => Row | undefined {
  let names = columns;
  let headerAhead = header;
  let row = 0;
  return (record) => {
    row++;
    if (record.every((field) => field.trim() === '')) return undefined;
    if (headerAhead) {
      headerAhead = false;
      names ??= namesIn(record, separator);
      return undefined;
    }
    if (!names) return record;
    if (record.length === names.length) return namedFields(names, record, row);
    return new BadRow(
      record,
      `Row ${row} of the CSV has ${counted(record.length, 'field')}, but its columns call for ${names.length}`,
    );
  };
}

/** A column with no name comes from a separator at the end of each row, or from a title above the real header. */
function namedFields(names: readonly string[], record: string[], row: number): Value {
  const entries: [string, string][] = [];
  for (const [index, field] of record.entries()) {
    const name = names[index];
    if (name) entries.push([name, field]);
    else if (field.trim() !== '') {
      const advice = 'remove any title above the header, or name the `columns` yourself';
      throw new FormatError(`Row ${row} of the CSV has a value in column ${index + 1}, which has no name: ${advice}`);
    }
  }
  return objectOf(entries);
}

function namesIn(header: string[], separator: string | undefined): string[] {
  const other = separator === undefined && header.length === 1 ? /[;\t|]/.exec(header[0] ?? '')?.[0] : undefined;
  if (other) throw new FormatError(`The CSV's header has no comma: set its \`separator\` to ${JSON.stringify(other)}`);
  const seen = new Set<string>();
  return header.map((field) => {
    const name = field.trim();
    if (name && seen.has(name))
      throw new FormatError(`The CSV's header has ${describe(name)} twice: name the \`columns\` yourself`);
    seen.add(name);
    return name;
  });
}

const causes: Partial<Record<CsvError['code'], string>> = {
  CSV_QUOTE_NOT_CLOSED: 'a quote is never closed',
  CSV_INVALID_CLOSING_QUOTE: 'a closing quote is not followed by the separator',
  INVALID_OPENING_QUOTE: 'a field has a quote in it, but does not start with one',
  CSV_MAX_RECORD_SIZE: 'a row is too long',
};

/** An error of csv-parse as a `FormatError` that quotes none of the data. Any other error stays as it is. */
export function csvFailure(error: unknown): unknown {
  if (!(error instanceof CsvError)) return error;
  const line = typeof error.lines === 'number' ? error.lines : undefined;
  return new FormatError(`The CSV is not valid: ${causes[error.code] ?? error.code}`, line);
}
