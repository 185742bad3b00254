import { ValueError } from './error.ts';
import { asList, fieldOf } from './objects.ts';
import type { Value } from './value.ts';

export const each = Symbol('each');

/** A key, an index, or `[]`. */
export type Segment = string | number | typeof each;
type Reader = (value: Value) => Value;

const quoted = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const segmentPattern = new RegExp(
  String.raw`\[(?:(\d+)|(${quoted}))?\]|(?:^(?!\.)|(?!^)\.)(?:(${quoted})|([^.[\]"']+))`,
  'y',
);

export function parsePath(path: string): Segment[] | { error: string } {
  const segments: Segment[] = [];
  let position = 0;
  do {
    segmentPattern.lastIndex = position;
    const match = segmentPattern.exec(path);
    if (!match) {
      const forms = 'Write keys as `a.b`, an item as `a[0]`, every item as `a[]`, and a key with a dot as `a["b.c"]`.';
      return { error: `The path \`${path}\` cannot be read at character ${position + 1}. ${forms}` };
    }
    const [, index, bracketed, dotted, plain] = match;
    const key = plain ?? (bracketed ?? dotted)?.slice(1, -1).replace(/\\(.)/g, '$1');
    segments.push(key ?? (index === undefined ? each : Number(index)));
    position = segmentPattern.lastIndex;
  } while (position < path.length);
  return segments;
}

/** Why the text is not a param's path, if it is not. */
export function pathError(path: string): string | undefined {
  const parsed = parsePath(path);
  return 'error' in parsed ? parsed.error : undefined;
}

/** Reads a param's path. What is missing is null; a path with `[]` always gives one flat list. */
export function compilePath(path: string): Reader {
  const parsed = parsePath(path);
  if ('error' in parsed) throw new ValueError(parsed.error);
  const lastEach = parsed.lastIndexOf(each);
  return parsed.reduceRight<Reader>(
    (rest, segment, position) => {
      if (segment === each) {
        return position < lastEach ? (value) => asList(value).flatMap(rest) : (value) => asList(value).map(rest);
      }
      // A lone XML element is not in a list, and one without attributes is just its text.
      if (typeof segment === 'number') return (value) => rest(asList(value)[segment] ?? null);
      if (segment === '#text') return (value) => rest(typeof value === 'string' ? value : fieldOf(value, segment));
      return (value) => rest(fieldOf(value, segment));
    },
    (value) => value,
  );
}
