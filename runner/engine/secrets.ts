import type { Span } from '../../language/source/span.ts';
import { isList, isObject, toText, type Value } from '../../language/values/value.ts';
import { spellingsOf } from './spellings.ts';

export const maskText = '***';

const passwordInUrl = /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}(?=@)/g;

/** A database cuts a long value short in its messages, so this much of a secret's start is enough to be masked. */
const tellingLength = 32;

/** Values that must never be written or shown. */
export class Secrets {
  readonly #outer: Secrets | undefined;
  readonly #spellings = new Set<string>();

  /** A run's secrets lie inside the runner's. */
  constructor(outer?: Secrets) {
    this.#outer = outer;
  }

  add(value: Value): void {
    if (isList(value) || isObject(value)) {
      for (const part of Object.values(value)) this.add(part);
      return;
    }
    const text = typeof value === 'boolean' ? '' : toText(value).toWellFormed();
    if (text === '' || this.#spellings.has(text)) return;
    for (const spelling of spellingsOf(text)) this.#spellings.add(spelling);
  }

  remove(text: string): void {
    for (const spelling of spellingsOf(text.toWellFormed())) this.#spellings.delete(spelling);
  }

  /** Finds all before it replaces any, so that one secret inside another cannot leave the rest of that one showing. */
  mask(text: string): string {
    let masked = '';
    let done = 0;
    for (const { start, end } of this.#spansIn(text).sort((a, b) => a.start - b.start)) {
      if (start >= done) masked += text.slice(done, start) + maskText;
      done = Math.max(done, end);
    }
    masked += text.slice(done);
    return masked.includes('@') ? masked.replace(passwordInUrl, maskText) : masked;
  }

  #spansIn(text: string): Span[] {
    const spans = this.#outer ? this.#outer.#spansIn(text) : [];
    for (const secret of this.#spellings) {
      addSpans(spans, text, secret, secret);
      if (secret.length > tellingLength) addSpans(spans, text, secret, secret.slice(0, tellingLength));
    }
    return spans;
  }
}

/** Each place where `head` stands, with as much of the rest of the secret as follows it. */
function addSpans(spans: Span[], text: string, secret: string, head: string): void {
  for (let start = text.indexOf(head); start >= 0;) {
    let end = start + head.length;
    while (end - start < secret.length && text[end] === secret[end - start]) end++;
    spans.push({ start, end });
    start = text.indexOf(head, end);
  }
}
