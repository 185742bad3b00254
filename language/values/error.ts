import { toText, typeOf, type Value } from './value.ts';

/** A value cannot be used in the way that was asked. */
export class ValueError extends Error {
  override name = 'ValueError';
}

const longestQuote = 40;

/** Names a value in a message, such as `the text "abc"` or `a list`. Long text is not quoted, not even in part. */
export function describe(value: Value): string {
  const type = typeOf(value);
  if (type === 'null' || type === 'bytes') return type;
  if (type === 'list') return 'a list';
  if (type === 'object') return 'an object';
  // Masking finds a secret only when it is whole and unescaped.
  const text = toText(value);
  const quotable = text.length <= longestQuote && !/["\\\p{Cc}]/u.test(text);
  if (type === 'text') return quotable ? `the text "${text}"` : `a text of ${text.length} characters`;
  if (type === 'number') return quotable ? `the number ${text}` : 'a number';
  return text;
}
