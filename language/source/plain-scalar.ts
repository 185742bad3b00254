import { numberSpelled } from '../values/value.ts';
import type { YamlScalar } from './yaml-tree.ts';

const words = new Map<string, null | boolean>([
  ...['~', 'null', 'Null', 'NULL', ''].map((word) => [word, null] as const),
  ...['true', 'True', 'TRUE'].map((word) => [word, true] as const),
  ...['false', 'False', 'FALSE'].map((word) => [word, false] as const),
]);
const decimal = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$/;
const otherBase = /^0(?:x[\da-fA-F]{1,256}|o[0-7]{1,256})$/;

/** Whether other YAML readers would take this for a number and drop its zeros. */
export function hasLeadingZero(source: string): boolean {
  return /^[-+]?0\d/.test(source) && decimal.test(source);
}

/** An unquoted scalar by YAML 1.2's core schema, except that `007`, `.inf` and `.nan` stay text. */
export function plainValue(source: string): YamlScalar['value'] {
  const word = source.length <= 5 && 'nNtTfF~'.includes(source.charAt(0)) ? words.get(source) : undefined;
  if (word !== undefined) return word;
  if (source.charCodeAt(0) > 57) return source;
  if (otherBase.test(source)) return numberSpelled(BigInt(source).toString());
  const parts = decimal.exec(source);
  if (!parts || hasLeadingZero(source)) return source;
  const [, sign, whole, fraction, exponent = ''] = parts;
  return numberSpelled(`${sign === '-' ? '-' : ''}${whole || '0'}${fraction ? `.${fraction}` : ''}${exponent}`);
}

/** Text in quotes on one line, in the style asked for if that can hold it, else in the one with fewer escapes. */
export function quoted(text: string, style?: 'single' | 'double'): string {
  const double = JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const needsEscapes = double.replace(/\\["\\]/g, '').includes('\\');
  const prefersSingle = style ? style === 'single' : /["\\]/.test(text);
  return prefersSingle && !needsEscapes ? `'${text.replaceAll("'", "''")}'` : double;
}
