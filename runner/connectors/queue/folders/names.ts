import { extname } from 'node:path/posix';
import { limits } from '../../../../language/limits.ts';

/** Holds what is Millrace's own: in a queue's folder its notes, and in the root the queues of delayed messages. */
export const ownFolder = '.millrace';
export const temporaryPrefix = '.millrace-';

const stamp = String.raw`(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(\d{3})(\d{3})Z`;
const generated = new RegExp(String.raw`^${stamp}-([\w.-]+)\.\w+$`);
const suffix = new RegExp(String.raw`~${stamp}(?=(?:\.[^.]*)?$)`);
/** What editors, browsers, file managers and upload tools leave in a folder. */
const byProduct = /\.(?:tmp|part|partial|filepart|crdownload)$|^~\$|^(?:thumbs\.db|desktop\.ini)$/i;

let latest = 0;

/** Microseconds since 1970, later with each call. The steps are wide enough to survive as a file's time. */
export const nextStamp = () => (latest = Math.max(Date.now() * 1000, latest + 10));

function written(microseconds: number): string {
  const date = new Date(Math.floor(microseconds / 1000)).toISOString().replace(/[-:.Z]/g, '');
  return `${date}${String(microseconds % 1000).padStart(3, '0')}Z`;
}

/** The name of a message that has none of its own. It holds the id if it can. */
export function generatedName(at: number, id: string, extension: string): string {
  return `${written(at)}-${id.replace(/[^\w.-]/g, '_').slice(0, 100) || '_'}${extension}`;
}

export const idInName = (name: string) => generated.exec(name)?.[9];

/** The name that a file takes when its own is taken: `orders~STAMP.csv`. */
export function nameBeside(name: string, at: number): string {
  const plain = plainName(name);
  const extension = extname(plain);
  return `${plain.slice(0, plain.length - extension.length)}~${written(at)}${extension}`;
}

export const plainName = (name: string) => name.replace(suffix, '');

/** When Millrace wrote a file, if its name says so. Such a file is whole, and no other ever has its name. */
export function stampIn(name: string): number | undefined {
  const parts = (generated.exec(name) ?? suffix.exec(name))?.slice(1, 9).map(Number);
  if (!parts) return undefined;
  const [year = 0, month = 1, day, hour, minute, second, milli, micro = 0] = parts;
  return Date.UTC(year, month - 1, day, hour, minute, second, milli) * 1000 + micro;
}

export const isHidden = (name: string) => name.startsWith('.');
export const isByProduct = (name: string) => byProduct.test(name);

/** Why no file or folder may have this name; nothing if one may. */
export function nameFault(name: string, forbidden: RegExp | undefined): string | undefined {
  if (/[/\\]/.test(name)) return 'it holds a slash';
  if (name === '' || isHidden(name)) return 'it is empty or starts with a dot';
  if (/\p{Cc}/u.test(name) || !name.isWellFormed()) return 'it holds a control character';
  if (Buffer.byteLength(name) > limits.fileName.value) return `it is longer than ${limits.fileName.value} bytes`;
  return forbidden?.test(name) ? 'this system does not allow it' : undefined;
}

/** A queue's folder. Throws if the name would lead out of the root. */
export function folderOf(queue: string, forbidden: RegExp | undefined): string {
  for (const part of queue.split('/')) {
    const fault = nameFault(part, forbidden);
    if (fault)
      throw new Error(
        `${JSON.stringify(queue)} cannot name a folder in the root: at ${JSON.stringify(part)}, ${fault}.`,
      );
  }
  return queue.startsWith('millrace.') ? `${ownFolder}/${queue}` : queue;
}
