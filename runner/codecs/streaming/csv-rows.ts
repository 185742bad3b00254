import { finished } from 'node:stream/promises';
import { Parser } from 'csv-parse';
import type { Row } from '../../../language/formats/bad-rows.ts';
import { csvFailure, csvParserOptions, csvRowReader } from '../../../language/formats/csv-reader.ts';
import type { CsvOptions } from '../../../language/formats/csv-writer.ts';
import { TooLarge } from '../inflate.ts';
import type { Cutter, Found } from './cutter.ts';

export function csvCutter(options: CsvOptions, maxSize: number, found: Found<Row>): Cutter {
  const parser = new Parser(csvParserOptions(options));
  const read = csvRowReader(options);
  let rows = 0;
  let sinceLastRow = 0;
  const tooLarge = () => new TooLarge(`Row ${rows + 1} of the CSV`, maxSize);
  // Taking the records here, in place of the stream's own buffer, keeps those that come before a fault.
  const records: string[][] = [];
  parser.push = (record: string[] | null) => record === null || records.push(record) > 0;
  const handOver = (error: unknown) => {
    for (const record of records.splice(0)) {
      if (record.reduce((size, field) => size + field.length + 1, -1) > maxSize) throw tooLarge();
      const row = read(record);
      if (row !== undefined) found(row);
      rows++;
      sinceLastRow = 0;
    }
    if (error) throw csvFailure(error);
  };
  const ended = finished(parser, { readable: false }).catch((error: unknown) => error);
  return {
    async write(piece) {
      sinceLastRow += piece.length;
      handOver(await new Promise((resolve) => parser.write(piece, resolve)));
      if (sinceLastRow > maxSize + piece.length) throw tooLarge();
    },
    async end() {
      parser.end();
      handOver(await ended);
    },
  };
}
