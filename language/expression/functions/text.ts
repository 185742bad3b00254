import { limits } from '../../limits.ts';
import { equals } from '../../values/equality.ts';
import { describe, ValueError } from '../../values/error.ts';
import { Bytes, isList, isObject, toText } from '../../values/value.ts';
import { characterCount } from '../operators.ts';
import { declare } from './declaration.ts';

const text = { name: 'text', type: 'text' } as const;
const textOrNull = { ...text, keepsNull: true } as const;
const pattern = { name: 'pattern', type: 'pattern' } as const;
const padding = [text, { name: 'width', type: 'integer' }, { name: 'filler', type: 'text', optional: true }] as const;

function checkLength(length: number): void {
  if (length > limits.builtText.value)
    throw new ValueError(`The text would pass ${limits.builtText.value} characters.`);
}

function joined(pieces: readonly string[], separator: string): string {
  checkLength(pieces.reduce((length, piece) => length + piece.length + separator.length, 0));
  return pieces.join(separator);
}

/** Counts in characters, so that an emoji is never cut in two. */
function sliced(whole: string, start: number, end?: number): string {
  return /[\uD800-\uDFFF]/.test(whole) ? Array.from(whole).slice(start, end).join('') : whole.slice(start, end);
}

function fill(whole: string, width: number, filler = ' '): string {
  checkLength(width);
  const missing = width - characterCount(whole);
  if (missing <= 0 || filler === '') return '';
  const size = characterCount(filler);
  return filler.repeat(Math.floor(missing / size)) + sliced(filler, 0, missing % size);
}

export const textFunctions = [
  declare({
    name: 'length',
    params: [{ name: 'value', type: 'any' }],
    result: 'number',
    description: 'The number of characters in a text, items in a list, fields in an object, or bytes. Null has 0.',
    examples: [
      ['length("café")', '4'],
      ['length([10, 20])', '2'],
      ['length(null)', '0'],
    ],
    run([value]) {
      if (isList(value)) return value.length;
      if (value instanceof Bytes) return value.data.length;
      return isObject(value) ? Object.keys(value).length : characterCount(toText(value));
    },
  }),
  declare({
    name: 'concat',
    params: [{ name: 'parts', type: 'any', repeats: true }],
    result: 'any',
    description:
      'Joins values into one text. When it is given only lists, and perhaps null, it joins them into one list.',
    examples: [
      ['concat("INV-", 42)', '"INV-42"'],
      ['concat([1], [2, 3])', '[1,2,3]'],
    ],
    run(parts) {
      const present = parts.filter((part) => part !== null);
      return present.length > 0 && present.every(isList) ? present.flat() : joined(present.map(toText), '');
    },
  }),
  declare({
    name: 'upper',
    params: [textOrNull],
    result: 'text',
    description: 'The text in upper case.',
    examples: [['upper("zar")', '"ZAR"']],
    run: ([whole]) => whole.toUpperCase(),
  }),
  declare({
    name: 'lower',
    params: [textOrNull],
    result: 'text',
    description: 'The text in lower case.',
    examples: [['lower("Ann@Example.com")', '"ann@example.com"']],
    run: ([whole]) => whole.toLowerCase(),
  }),
  declare({
    name: 'trim',
    params: [textOrNull],
    result: 'text',
    description: 'The text without white space at either end.',
    examples: [['trim("  A1 ")', '"A1"']],
    run: ([whole]) => whole.trim(),
  }),
  declare({
    name: 'substring',
    params: [textOrNull, { name: 'start', type: 'integer' }, { name: 'end', type: 'integer', optional: true }],
    result: 'text',
    description:
      'The characters from `start` up to, but not including, `end`. The first is 0; a negative place counts from the end.',
    examples: [
      ['substring("20270131", 4, 6)', '"01"'],
      ['substring("4111222233334444", -4)', '"4444"'],
    ],
    run: ([whole, start, end]) => sliced(whole, start, end),
  }),
  declare({
    name: 'indexOf',
    params: [text, { name: 'part', type: 'text' }],
    result: 'number',
    description: 'Where `part` first stands in the text, counted from 0, or -1.',
    examples: [
      ['indexOf("ann@example.com", "@")', '3'],
      ['indexOf("ann", "@")', '-1'],
    ],
    run([whole, part]) {
      const index = whole.indexOf(part);
      return index < 0 ? index : characterCount(whole.slice(0, index));
    },
  }),
  declare({
    name: 'replace',
    params: [textOrNull, { name: 'part', type: 'text' }, { name: 'replacement', type: 'text' }],
    result: 'text',
    description: 'Replaces every occurrence of `part`, which is plain text. For a pattern, use `replacePattern`.',
    examples: [['replace("1.234.567", ".", "")', '"1234567"']],
    run: ([whole, part, replacement]) => (part === '' ? whole : joined(whole.split(part), replacement)),
  }),
  declare({
    name: 'split',
    params: [text, { name: 'separator', type: 'text' }],
    result: 'list',
    description:
      'Cuts the text at each separator, or into characters when that is `""`. Empty text and null give `[]`.',
    examples: [
      ['split("a,b,,c", ",")', '["a","b","","c"]'],
      ['split("", ",")', '[]'],
    ],
    run: ([whole, separator]) => (whole === '' || separator === '' ? Array.from(whole) : whole.split(separator)),
  }),
  declare({
    name: 'join',
    params: [
      { name: 'list', type: 'list' },
      { name: 'separator', type: 'text', optional: true },
    ],
    result: 'text',
    description: 'The items as one text, with the separator (a comma by default) between them.',
    examples: [['join(["a", 1, true], "-")', '"a-1-true"']],
    run: ([items, separator = ',']) => joined(items.map(toText), separator),
  }),
  declare({
    name: 'contains',
    params: [
      { name: 'whole', type: 'any' },
      { name: 'part', type: 'any' },
    ],
    result: 'boolean',
    description: 'Whether a text has that part, or a list has an item that is `==` to it. No text contains null.',
    examples: [
      ['contains("card declined", "declined")', 'true'],
      ['contains([1, 2], "2")', 'true'],
    ],
    run([whole, part]) {
      if (isList(whole)) return whole.some((item) => equals(item, part));
      if (isObject(whole) || whole instanceof Bytes) {
        throw new ValueError(`\`contains\` looks in text or a list, but got ${describe(whole)}.`);
      }
      return whole !== null && part !== null && toText(whole).includes(toText(part));
    },
  }),
  declare({
    name: 'startsWith',
    params: [text, { name: 'start', type: 'text', refusesNull: true }],
    result: 'boolean',
    description: 'Whether the text begins with `start`.',
    examples: [['startsWith("+27821234567", "+27")', 'true']],
    run: ([whole, start]) => whole.startsWith(start),
  }),
  declare({
    name: 'endsWith',
    params: [text, { name: 'end', type: 'text', refusesNull: true }],
    result: 'boolean',
    description: 'Whether the text finishes with `end`.',
    examples: [['endsWith("sales.csv", ".xml")', 'false']],
    run: ([whole, end]) => whole.endsWith(end),
  }),
  declare({
    name: 'matches',
    params: [text, pattern],
    result: 'boolean',
    description:
      'Whether the regular expression matches anywhere in the text. Use `^` and `$` to match all of it, and a leading `(?i)` to ignore case.',
    examples: [
      ['matches("AB123", "^[A-Z]{2}[0-9]+$")', 'true'],
      ['matches("Declined", "(?i)^decl")', 'true'],
    ],
    run: ([whole, regex]) => regex.test(whole),
  }),
  declare({
    name: 'extract',
    params: [textOrNull, pattern],
    result: 'text',
    description:
      'The first match of the regular expression, or its first group if it has one. Null when nothing matches.',
    examples: [
      ['extract("ref=0042;ok", "ref=([0-9]+)")', '"0042"'],
      ['extract("ok", "[0-9]+")', 'null'],
    ],
    run([whole, regex]) {
      const match = regex.exec(whole);
      return match?.[match.length > 1 ? 1 : 0] ?? null;
    },
  }),
  declare({
    name: 'replacePattern',
    params: [textOrNull, pattern, { name: 'replacement', type: 'text' }],
    result: 'text',
    description:
      'Replaces every match of the regular expression. In the replacement, `$1` is the first group and `$$` is `$`.',
    examples: [
      ['replacePattern("082 123-4567", "[^0-9]", "")', '"0821234567"'],
      ['replacePattern("0821", "^0(.*)", "+27$1")', '"+27821"'],
    ],
    run: ([whole, regex, replacement]) => regex.replaceAll(whole, replacement),
  }),
  declare({
    name: 'padStart',
    params: padding,
    result: 'text',
    description:
      'Fills the text on the left, with spaces by default, up to `width` characters. Longer text is not cut.',
    examples: [['padStart(42, 6, "0")', '"000042"']],
    run: ([whole, width, filler]) => fill(whole, width, filler) + whole,
  }),
  declare({
    name: 'padEnd',
    params: padding,
    result: 'text',
    description:
      'Fills the text on the right, with spaces by default, up to `width` characters. Longer text is not cut.',
    examples: [['padEnd("ab", 4)', '"ab  "']],
    run: ([whole, width, filler]) => whole + fill(whole, width, filler),
  }),
];
