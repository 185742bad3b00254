import { BadRow, type Row } from '../../../language/formats/bad-rows.ts';
import { FormatError } from '../../../language/formats/error.ts';
import { asList, fieldOf } from '../../../language/values/objects.ts';
import { Bytes } from '../../../language/values/value.ts';
import { charsetNamed } from '../charset.ts';
import { charsetNameOf, decodeBody } from '../decode.ts';
import { gather } from '../inflate.ts';
import { parsePart } from '../json-lines.ts';
import { mediaTypeOf } from '../media-type.ts';
import type { CodecContext, CodecOptions } from '../options.ts';
import type { Cutter, Found } from './cutter.ts';
import { delimitedCutter } from './delimited.ts';
import { JsonListCutter } from './json-list.ts';

/** A body that has not been read yet: that of a request, a file or anything else that comes in pieces. */
export interface BodyStream {
  /** No piece is asked for until the items of the one before have been taken. */
  readonly pieces: AsyncIterable<Buffer>;
  readonly contentType: string | undefined;
  readonly options: CodecOptions;
  readonly maxItemSize: number;
}

export interface Cut {
  /** The keys that lead from the root to the list. */
  readonly path: readonly string[];
  /** Between the items of text. Default: a line break. */
  readonly delimiter: string | undefined;
  /** Whether a bad row of a CSV is an item like the others, not a fault that ends them. */
  readonly givesBadRows: boolean;
}

/** Gives a body's items as they arrive, a batch for each piece. The items before a fault come first, then it throws. */
export async function* streamItems(body: BodyStream, cut: Cut): AsyncGenerator<readonly Row[]> {
  const { pieces, contentType, options, maxItemSize } = body;
  const media = mediaTypeOf(options.contentType ?? contentType);
  const charset = await charsetNamed(charsetNameOf(contentType, options));
  const batch: Row[] = [];
  const cutter = await cutterFor({ media, charset, options }, cut, maxItemSize, (item) => {
    if (item instanceof BadRow && !cut.givesBadRows) throw new FormatError(item.cause);
    batch.push(item);
  });
  if (!cutter) {
    const whole = await decodeBody(new Bytes(await gather(pieces, maxItemSize), contentType), options);
    yield asList(cut.path.reduce(fieldOf, whole));
    return;
  }
  const decode = charset.decoder();
  try {
    for await (const piece of pieces) {
      await cutter.write(decode(piece));
      if (batch.length > 0) yield batch.splice(0);
    }
    await cutter.write(decode());
    await cutter.end();
  } finally {
    if (batch.length > 0) yield batch;
  }
}

/** Gives nothing for a format that can only be read whole. */
async function cutterFor(
  context: CodecContext,
  cut: Cut,
  maxSize: number,
  found: Found<Row>,
): Promise<Cutter | undefined> {
  const { format } = context.media;
  if (format === 'json') return new JsonListCutter(cut.path, maxSize, found);
  if (cut.path.length > 0) return undefined;
  if (format === 'csv') {
    const [{ csvCutter }, { csvOptionsOf }] = await Promise.all([import('./csv-rows.ts'), import('../csv.ts')]);
    return csvCutter(csvOptionsOf(context), maxSize, found);
  }
  if (format === 'jsonLines') {
    let number = 0;
    return delimitedCutter('\n', maxSize, (line) => {
      number++;
      if (line.trim() !== '') found(parsePart(line, `Line ${number}`));
    });
  }
  const isText = format === 'text' || (format === 'bytes' && cut.delimiter !== undefined);
  return isText ? delimitedCutter(cut.delimiter || '\n', maxSize, found) : undefined;
}
