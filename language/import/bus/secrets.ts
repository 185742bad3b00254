import { parseCondition } from '../../expression/parse.ts';
import { childrenOf, type Expression, type ExpressionOf } from '../../expression/syntax.ts';
import { isSecretName, isSurelySecretName } from '../../flow/secret-name.ts';
import type { Draft } from '../draft.ts';
import { interpolated, textIn, type Parts, type Term } from './code.ts';

// Finds the secrets that the original spells out, and moves them to .env.

const fieldOfJson = /(?<=["'](?<name>[\w.-]+)["']\s*:\s*")[^"\\]+(?=")/g;
const textOfElement = /(?<=<(?<name>[\w.:-]+)(?:\s[^<>]{0,200})?>)[^<]+(?=<\/)/g;
const fieldOfForm = /(?<=(?:^|&)(?<name>[\w.-]+)=)[^\s&]+/g;
const inPayload = [fieldOfJson, textOfElement, fieldOfForm];
const inXml = [
  /(?<=[\s<](?<name>[\w.:-]+)\s*=\s*")[^"]+/g,
  /(?<=[\s<](?<name>[\w.:-]+)\s*=\s*')[^']+/g,
  /(?<=<(?<name>[\w.:-]+)>)[^<]+/g,
  /(?<=(?:[nN]ame|key)=["'](?<name>[\w.:-]+)["'](?:[^<>]{0,200}? value=["']|[^<>/]{0,200}>))[^<"']+/g,
  /(?<=(?<name>[\w.]+)=)[^\s"'&;<>]+/g,
  fieldOfJson,
];

/** Text that only frames a secret, such as `Bearer ` or the colon between a user and a password. */
const framing = /^\W*$|^(?:Basic|Bearer|Token) *$/i;

/** The literals that end up in an expression's value, unlike the keys and patterns that only steer it. */
function spelledIn(expression: Expression): ExpressionOf<'literal'>[] {
  if (expression.kind === 'literal') return [expression];
  if (expression.kind === 'conditional') return [expression.whenTrue, expression.whenFalse].flatMap(spelledIn);
  const passesOn =
    (expression.kind === 'call' && /^(?:concat|base64|text|urlEncode)$/.test(expression.name)) ||
    (expression.kind === 'binary' && expression.operator === '??');
  return passesOn ? childrenOf(expression).flatMap(spelledIn) : [];
}

/** The value of a variable, header or field. If its name is such as `password`, what is fixed in it goes to .env. */
export function guarded(draft: Draft, name: string, parts: Parts): Parts {
  const texts = parts.map((part) => (typeof part === 'string' ? part : textIn(part.code)));
  if (!texts.includes(undefined))
    return texts.join('') && isSecretName(name) ? [{ code: draft.secret(name, texts.join('')) }] : parts;
  if (!isSurelySecretName(name)) return parts;
  const inTerm = (term: Term): Term => {
    const { expression } = parseCondition(term.code);
    const moved = (expression ? spelledIn(expression) : []).flatMap(({ value, start, end }) =>
      typeof value === 'string' && !framing.test(value) ? [{ start, end, read: draft.secret(name, value) }] : [],
    );
    const code = moved.reduceRight(
      (all, { start, end, read }) => all.slice(0, start) + read + all.slice(end),
      term.code,
    );
    return { ...term, code };
  };
  return parts.map((part) =>
    typeof part !== 'string' ? inTerm(part) : framing.test(part) ? part : { code: draft.secret(name, part) },
  );
}

/** A payload that is written out as JSON, XML or a form. */
export function guardedPayload(draft: Draft, parts: Parts): Parts {
  const inText = (text: string, pattern: RegExp) =>
    interpolated(text, pattern, ({ 0: value, groups }) =>
      isSurelySecretName(groups!.name!) && value.trim() ? { code: draft.secret(groups!.name!, value) } : value,
    );
  return inPayload.reduce(
    (all, pattern) => all.flatMap((part) => (typeof part === 'string' ? inText(part, pattern) : [part])),
    parts,
  );
}

/** A part of a URL as it was before it was encoded. */
export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A URL or path, as a template. A secret in its query is kept decoded, since the step encodes it. */
export function guardedQuery(draft: Draft, url: string): string {
  return url.replace(/(?<=[?&]([\w.-]+)=)[^&$]+(?=&|$)/g, (value, name: string) =>
    isSecretName(name) ? `\${${draft.secret(name, decoded(value.replaceAll('+', ' ')))}}` : value,
  );
}

/** The original's own XML, for a `notImported` step. */
export function guardedXml(draft: Draft, original: string): string {
  const moved = (name: string, value: string) => `\${${draft.secret(name, value)}}`;
  const isSecret = (name: string) => isSecretName(name) && !/(?:^|:)key$|url$|path$|file$|ref$|^xmlns/i.test(name);
  return inXml
    .reduce(
      (text, pattern) =>
        text.replace(pattern, (value, name: string) =>
          isSecret(name) && !/[$#][{[]|^\s*$/.test(value) ? moved(name, value) : value,
        ),
      original,
    )
    .replace(/(?<=:\/\/[^\s/:@"']{1,200}:)[^\s/@"'$]+(?=@)/g, (value) => moved('password', value));
}
