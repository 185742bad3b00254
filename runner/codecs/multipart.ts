import { randomUUID } from 'node:crypto';
import { Busboy } from '@fastify/busboy';
import { FormatError } from '../../language/formats/error.ts';
import { groupRepeated } from '../../language/formats/form.ts';
import { limits } from '../../language/limits.ts';
import { describe } from '../../language/values/error.ts';
import { asList, fieldOf } from '../../language/values/objects.ts';
import { Bytes, isList, isObject, toText, type Value } from '../../language/values/value.ts';
import { messageOf } from '../engine/failure.ts';

const maxParts = limits.multipartParts.value;

/** A field is text and a file is `{ fileName, contentType, bytes }`. A name that comes more than once has a list. */
export async function readMultipart(bytes: Bytes): Promise<Value> {
  try {
    return groupRepeated(await partsOf(bytes));
  } catch (error) {
    throw new FormatError(`The multipart body cannot be read: ${messageOf(error).replace(/^Multipart: |\.$/g, '')}`);
  }
}

function partsOf({ data, contentType = '' }: Bytes): Promise<[string, Value][]> {
  return new Promise((resolve, reject) => {
    const parts: [string, Value][] = [];
    const parser = new Busboy({
      headers: { 'content-type': contentType },
      limits: { fieldSize: Infinity, parts: maxParts },
    });
    parser.on('field', (name = '', text) => parts.push([name, text]));
    parser.on('file', (name = '', file, fileName, _encoding, type) => {
      const part: [string, Value] = [name, null];
      const pieces: Buffer[] = [];
      parts.push(part);
      file.on('data', (piece: Buffer) => pieces.push(piece));
      file.on('error', reject);
      file.on('end', () => {
        part[1] = { fileName: fileName ?? null, contentType: type, bytes: new Bytes(Buffer.concat(pieces), type) };
      });
    });
    parser.on('partsLimit', () => reject(new Error(`it has more than ${maxParts} parts`)));
    parser.on('error', reject);
    parser.on('finish', () => resolve(parts));
    parser.end(data);
  });
}

/** A list repeats its name, and null is left out. */
export function writeMultipart(value: Value): Bytes {
  if (!isObject(value)) {
    throw new FormatError(`A multipart body is written from an object, but this is ${describe(value)}`);
  }
  const boundary = `millrace-${randomUUID()}`;
  const pieces: Buffer[] = [];
  for (const [name, field] of Object.entries(value)) {
    for (const item of asList(field)) {
      if (item === null) continue;
      const { head, data } = partOf(name, item);
      const opening = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${head}\r\n\r\n`;
      pieces.push(Buffer.from(opening), data, lineBreak);
    }
  }
  pieces.push(Buffer.from(`--${boundary}--\r\n`));
  return new Bytes(Buffer.concat(pieces), `multipart/form-data; boundary=${boundary}`);
}

const lineBreak = Buffer.from('\r\n');

function partOf(name: string, item: Value): { head: string; data: Buffer } {
  const content = item instanceof Bytes ? item : fieldOf(item, 'bytes');
  const fileName = fieldOf(item, 'fileName');
  if (!(content instanceof Bytes) && (content === null || fileName === null)) {
    const head = isObject(item) || isList(item) ? '\r\nContent-Type: application/json' : '';
    return { head, data: Buffer.from(toText(item)) };
  }
  const file = content instanceof Bytes ? content : new Bytes(Buffer.from(toText(content)), 'text/plain');
  const type = toText(fieldOf(item, 'contentType') ?? file.contentType ?? 'application/octet-stream');
  if (/\p{Cc}/u.test(type)) throw new FormatError(`The content type of the part \`${name}\` has a control character`);
  return { head: `; filename=${quoted(toText(fileName ?? name))}\r\nContent-Type: ${type}`, data: file.data };
}

/** Escapes as browsers do; a backslash too, which would otherwise escape the closing quote. */
function quoted(text: string): string {
  return `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
}
