import { lineEnd } from './lines.ts';

/** Where a sticky pattern's match at an offset ends, or -1. */
export function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

export function skipSpaces(text: string, from: number): number {
  let at = from;
  while (text[at] === ' ' || text[at] === '\t') at++;
  return at;
}

/** Skips white space, line breaks and comments. */
export function skipTrivia(text: string, from: number): number {
  for (let at = from; ; at++) {
    const code = text.charCodeAt(at);
    if (code === 35) at = lineEnd(text, at) - 1;
    else if (code !== 32 && code !== 10 && code !== 13 && code !== 9) return at;
  }
}

/** Moves an end back over white space and line breaks, but not past `start`. */
export function trimmedEnd(text: string, start: number, end: number): number {
  let at = end;
  while (at > start && text.charCodeAt(at - 1) <= 32) at--;
  return at;
}

export function isBlankAt(text: string, at: number): boolean {
  return at >= text.length || text.charCodeAt(at) <= 32;
}

/** Whether nothing but a comment is left on the line. */
export function isLineDone(text: string, from: number): boolean {
  const at = skipSpaces(text, from);
  return isBlankAt(text, at) || (text[at] === '#' && (at === 0 || isBlankAt(text, at - 1)));
}

/** The end of the quoted text that opens at `start`, or -1 if it is still open at `limit`. */
export function quoteEnd(text: string, start: number, limit: number): number {
  const quote = text[start];
  for (let at = start + 1; at < limit; at++) {
    if (quote === '"' ? text[at] === '\\' : text.startsWith("''", at)) at++;
    else if (text[at] === quote) return at + 1;
  }
  return -1;
}

/** The end of the bracket that opens at `start` in an expression, or -1 if it is still open at the line's end. */
export function bracketEnd(text: string, start: number): number {
  const closers: string[] = [];
  let quote = '';
  for (let at = start; at < text.length; at++) {
    const char = text[at]!;
    if (char === '\n' || char === '\r') break;
    if (quote) {
      if (char === '\\') at++;
      else if (char === quote) quote = '';
    } else if (char === '"' || char === "'") quote = char;
    else if ('{[('.includes(char)) closers.push('}])'['{[('.indexOf(char)]!);
    else if ('}])'.includes(char)) {
      if (closers.pop() !== char) break;
      if (closers.length === 0) return at + 1;
    }
  }
  return -1;
}
