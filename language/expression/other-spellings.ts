import { closest, distance } from 'fastest-levenshtein';
import { functions } from './functions/registry.ts';

export interface Advice {
  /** One sentence, or empty. */
  readonly advice: string;
  /** What to write in place of the name, if that is the whole fix. */
  readonly replacement?: string;
  /** What to write in place of a call with these arguments, if that is plain. */
  readonly rewrite?: (args: readonly string[]) => string | undefined;
}

/** GLU.Ware's reserved words that are not a function here. */
const gluWords = new Map<string, Advice>([
  ['GLU_REDELIVERY_COUNTER', { advice: 'Write `retries`.', replacement: 'retries' }],
  ['SET_DATA_TO_CACHE', { advice: 'Store it with a `cache` step.' }],
  [
    'GET_DATA_FROM_CACHE',
    { advice: 'Write `cache[key]`.', rewrite: (args) => (args.length === 1 ? `cache[${args[0]}]` : undefined) },
  ],
  [
    'GET_DATA_FROM_CACHE_CONTAINS',
    {
      advice: 'Write `cache[key] != null`, or `contains(cache[key], part)`.',
      rewrite: (args) => [`(cache[${args[0]}] != null)`, `contains(cache[${args[0]}], ${args[1]})`][args.length - 1],
    },
  ],
  ['GET_MAPPED_ARRAY_FROM_CACHE', { advice: 'Write `map(cache[key], item => …)`.' }],
]);

/** What GLU.Ware, JavaScript and DataWeave call our functions. */
const functionAliases = new Map(
  Object.entries({
    urlEncode: 'URL_ENCODER encodeURIComponent',
    urlDecode: 'decodeURIComponent',
    length: 'len size sizeOf count',
    upper: 'toUpperCase',
    lower: 'toLowerCase',
    contains: 'includes',
    number: 'parseInt parseFloat toNumber',
    text: 'String toString',
    fixed: 'toFixed',
    base64: 'btoa toBase64',
    fromBase64: 'atob',
    fromJson: 'parseJson',
    sort: 'sortBy orderBy',
  }).flatMap(([name, aliases]) => aliases.split(' ').map((alias) => [alias, name])),
);

/** How to say one of GLU.Ware's reserved words here, if the name is one. */
export function gluAdvice(name: string): Advice | undefined {
  return gluWords.get(name);
}

/** The function that an unknown name most likely means. */
export function likelyFunction(name: string): string | undefined {
  const names = [...functions.keys()];
  const lower = name.toLowerCase();
  const nearest = names.find((known) => known.toLowerCase() === lower) ?? closest(name, names);
  return (
    functionAliases.get(name) ??
    (distance(lower, nearest.toLowerCase()) <= Math.min(2, name.length / 2) ? nearest : undefined)
  );
}
