import { isList, isObject, toText, type Value } from '../../language/values/value.ts';
import { spellingsOf } from './spellings.ts';

export const maskText = '***';

const passwordInUrl = /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}(?=@)/g;

/** Values that must never be written or shown. */
export class Secrets {
  readonly #outer: Secrets | undefined;
  readonly #spellings = new Set<string>();
  #longestFirst: string[] = [];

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
    this.#longestFirst = [];
  }

  remove(text: string): void {
    for (const spelling of spellingsOf(text.toWellFormed())) this.#spellings.delete(spelling);
    this.#longestFirst = [];
  }

  mask(text: string): string {
    if (this.#longestFirst.length === 0)
      this.#longestFirst = [...this.#spellings].toSorted((a, b) => b.length - a.length);
    const masked = this.#longestFirst.reduce((rest, secret) => rest.replaceAll(secret, maskText), text);
    if (this.#outer) return this.#outer.mask(masked);
    return masked.includes('@') ? masked.replace(passwordInUrl, maskText) : masked;
  }
}
