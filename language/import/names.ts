import { isKeyword } from '../expression/syntax.ts';
import { builtInVariables } from '../rules/model/built-in-variables.ts';

function wordsOf(text: string): string[] {
  const unaccented = text.normalize('NFKD').replace(/\p{M}/gu, '');
  return (unaccented.match(/[A-Z]+\d*(?![a-z])|[A-Z]?[a-z\d]+/g) ?? []).map((word) => word.toLowerCase());
}

/** A legal name in camel case: `HTTP_Listener Config` gives `httpListenerConfig`. */
export function nameFrom(text: string, fallback: string): string {
  const words = wordsOf(text);
  if (words.length === 0) return fallback;
  if (/^\d/.test(words[0]!)) words.unshift(fallback);
  return words.map((word, index) => (index === 0 ? word : word[0]!.toUpperCase() + word.slice(1))).join('');
}

export function fileNameFrom(text: string, fallback: string): string {
  return wordsOf(text).join('-').slice(0, 100) || fallback;
}

export function environmentNameFrom(text: string): string {
  return wordsOf(nameFrom(text, 'value')).join('_').toUpperCase();
}

/** Hands out legal names, each once. None is a keyword or a built-in variable. */
export class Names {
  readonly #taken: Set<string>;
  readonly #counts = new Map<string, number>();
  readonly #byKey = new Map<unknown, string>();

  constructor(taken: Iterable<string> = []) {
    this.#taken = new Set(taken);
  }

  /** A new name, as like the text as can be. */
  take(text: string, fallback = 'value'): string {
    const wanted = nameFrom(text, fallback);
    const base = isKeyword(wanted) || builtInVariables.has(wanted) ? nameFrom(`${wanted} ${fallback}`, '') : wanted;
    let name = base;
    let count = this.#counts.get(base) ?? 1;
    while (this.#taken.has(name)) name = `${base}${/\d$/.test(base) ? '_' : ''}${++count}`;
    this.#counts.set(base, count);
    this.#taken.add(name);
    return name;
  }

  /** The same name each time for the same key. */
  for(key: unknown, text: string, fallback?: string): string {
    if (!this.#byKey.has(key)) this.#byKey.set(key, this.take(text, fallback));
    return this.#byKey.get(key)!;
  }
}
