import { parseCsv } from '../../language/formats/csv-reader.ts';
import { writeCsv, type CsvOptions } from '../../language/formats/csv-writer.ts';
import type { Codec, CodecContext } from './options.ts';

export const csv: Codec = {
  read: (data, context) => parseCsv(context.charset.decode(data), csvOptionsOf(context)),
  write: (value, context) => writeCsv(value, csvOptionsOf(context)),
};

export function csvOptionsOf({ media, options }: CodecContext): CsvOptions {
  const separator = options.csv?.separator ?? (media.type === 'text/tab-separated-values' ? '\t' : undefined);
  return { separator, header: options.csv?.header, columns: options.csv?.columns };
}
