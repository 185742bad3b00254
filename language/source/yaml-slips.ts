import { columnAt, lineEnd, nextLineStart } from './lines.ts';
import type { Span } from './span.ts';
import { withChildren } from './yaml-errors.ts';
import {
  bracketEnd,
  isBlankAt,
  isLineDone,
  matchEnd,
  quoteEnd,
  skipSpaces,
  skipTrivia,
  trimmedEnd,
} from './yaml-scan.ts';

/** A common mistake, found by reading the text as its author meant it. */
export type Slip = Span &
  (
    | { readonly kind: 'misread'; readonly cause: string }
    | { readonly kind: 'unclosed'; readonly closers: string; readonly inner: readonly Slip[] }
    | { readonly kind: 'bare-word' }
  );

const anchor = /&[^\s,[\]{}]+[ \t]*/y;
const alias = /\*[\p{L}\p{N}_][^\s,[\]{}]*/uy;
const coreTag = /!!(?:str|int|float|bool|null|map|seq|set|omap|binary|timestamp)(?!\S)[ \t]*/y;
const blockHeader = /[|>][-+\d]{0,2}/y;
const firstCharacters: Record<string, string> = {
  '!': 'a leading `!` starts a tag',
  '*': 'a leading `*` starts an alias',
  '|': 'a leading `|` starts a block of text',
  '>': 'a leading `>` starts a block of text',
  '@': 'a value cannot start with `@`',
  '%': 'a value cannot start with `%`',
  '`': 'a value cannot start with a backtick',
};

/** Finds all slips in one pass, where a YAML parser stops at the first or reads on in silence. */
export function findSlips(text: string): Slip[] {
  const slips: Slip[] = [];
  /** The columns of the block maps that are open. */
  const maps: number[] = [];
  let parent = -1;
  for (let at = skipTrivia(text, 0); at < text.length; at = skipTrivia(text, at)) {
    const line = at - columnAt(text, at);
    while ((maps.at(-1) ?? -1) > at - line) maps.pop();
    if (at === line && /^(?:---|\.\.\.|%)/.test(text.slice(at, at + 3))) {
      at = lineEnd(text, at);
      continue;
    }
    for (; '-?:'.includes(text[at] ?? ' ') && isBlankAt(text, at + 1); at = skipSpaces(text, at + 1))
      parent = at - line;
    const column = at - line;
    const afterKey = keyEnd(text, skipProperties(text, at));
    if (afterKey >= 0) {
      if (maps.at(-1) !== column) maps.push(column);
      parent = column;
      at = skipSpaces(text, afterKey);
    } else if (
      !isLineDone(text, skipProperties(text, at)) &&
      (maps.at(-1) === column || keyFollows(text, at, column))
    ) {
      slips.push({ kind: 'bare-word', start: at, end: plainEnd(text, at, false) });
      at = withChildren(text, at).end;
    }
    at = skipProperties(text, at);
    if (!isLineDone(text, at)) at = blockValue(text, at, parent, slips);
    at = lineEnd(text, at);
  }
  return slips;
}

function skipProperties(text: string, from: number): number {
  const at = Math.max(from, matchEnd(anchor, text, from));
  return Math.max(at, matchEnd(coreTag, text, at));
}

const isQuote = (char: string | undefined) => char === '"' || char === "'";
const isColon = (text: string, at: number) => text[at] === ':' && isBlankAt(text, at + 1);

/** The offset after the colon of a block map's key, or -1 if no key starts here. */
function keyEnd(text: string, start: number): number {
  if (text[start] === '{' || text[start] === '[' || isLineDone(text, start)) return -1;
  const end = isQuote(text[start]) ? quoteEnd(text, start, lineEnd(text, start)) : plainEnd(text, start, false, true);
  const colon = end < 0 ? -1 : skipSpaces(text, end);
  return isColon(text, colon) ? colon + 1 : -1;
}

function keyFollows(text: string, at: number, column: number): boolean {
  if (!/[\p{L}_]/u.test(text[at]!)) return false;
  const next = skipTrivia(text, lineEnd(text, at));
  return columnAt(text, next) >= column && keyEnd(text, next) >= 0;
}

/** The end of the lines that are indented under a value's parent. */
function blockEnd(text: string, from: number, parent: number): number {
  let end = lineEnd(text, from);
  for (let line = nextLineStart(text, end); line < text.length; line = nextLineStart(text, line)) {
    const first = skipSpaces(text, line);
    if (isBlankAt(text, first)) continue;
    if (first - line <= parent) break;
    end = lineEnd(text, first);
  }
  return end;
}

/** Reads a value outside brackets, and gives an offset on its last line. */
function blockValue(text: string, start: number, parent: number, slips: Slip[]): number {
  const first = text[start]!;
  const header = matchEnd(blockHeader, text, start);
  if (header >= 0 && isLineDone(text, header)) return blockEnd(text, start, parent);
  if (!isQuote(first) && first !== '{' && first !== '[') {
    const end = plainEnd(text, start, false);
    noteMisread(text, { start, end }, false, slips);
    const next = skipTrivia(text, lineEnd(text, end));
    return keyEnd(text, next) >= 0 ? end : blockEnd(text, end, parent);
  }

  const inner: Slip[] = [];
  const limit = blockEnd(text, start, parent);
  const end = isQuote(first) ? quoteEnd(text, start, limit) : flowEnd(text, start, limit, inner, []);
  const firstLineEnd = lineEnd(text, start);
  if (end >= 0 && isLineDone(text, end)) {
    for (const slip of inner) slips.push(slip);
    return end;
  }
  if (end >= 0 && end <= firstLineEnd) {
    if (/[,:\]}]/.test(text[skipSpaces(text, end)]!)) return end;
    const cause = `it ends at its closing ${isQuote(first) ? 'quote' : 'bracket'}`;
    slips.push({ kind: 'misread', start, end: plainEnd(text, end, false), cause });
    return end;
  }
  if (end >= 0 && !isQuote(first)) return end;
  // A bracket that ends the next line at the parent's indentation is a fault of indentation.
  if (!isQuote(first) && /[\]}]/.test(text[skipTrivia(text, limit)] ?? '')) return limit;
  return noteUnclosed(text, start, isQuote(first) ? firstLineEnd : limit, slips);
}

function noteUnclosed(text: string, start: number, limit: number, slips: Slip[]): number {
  const inner: Slip[] = [];
  const open: string[] = [];
  if (isQuote(text[start])) open.push(text[start]!);
  else flowEnd(text, start, limit, inner, open);
  slips.push({ kind: 'unclosed', start, end: trimmedEnd(text, start, limit), closers: open.reverse().join(''), inner });
  return limit;
}

/** The end of a collection in brackets, or -1 with the closers that it lacks left in `open`. */
function flowEnd(text: string, start: number, limit: number, slips: Slip[], open: string[]): number {
  let isValue = false;
  for (let at = start; at < limit; at = skipTrivia(text, at)) {
    at = skipProperties(text, at);
    const char = text[at] ?? '';
    if (char === '{' || char === '[') open.push(char === '{' ? '}' : ']');
    else if (char === '}' || char === ']') open.pop();
    if (open.length === 0) return at + 1;
    if ('{[]},:'.includes(char) || isBlankAt(text, at)) {
      isValue = char === ':';
      at++;
    } else if (isQuote(char)) {
      at = quoteEnd(text, at, limit);
      if (at >= 0) continue;
      open.push(char);
      break;
    } else {
      const end = Math.max(at + 1, plainEnd(text, at, true, !isValue));
      noteMisread(text, { start: at, end }, true, slips);
      at = end;
    }
  }
  return -1;
}

/** Where an unquoted value ends on its line, taking each `${…}` whole. */
function plainEnd(text: string, start: number, inFlow: boolean, isKey = false): number {
  let at = start;
  let mayClose = true;
  for (; at < text.length; at++) {
    const char = text[at]!;
    if (char === '\n' || char === '\r' || (isKey && isColon(text, at))) break;
    if (char === '#' && isBlankAt(text, at - 1) && (isKey || !text.startsWith(' #${', at - 1))) break;
    if (inFlow && ',]}'.includes(char)) break;
    if (mayClose && (inFlow ? '{[('.includes(char) : char === '{' && text[at - 1] === '$')) {
      const end = bracketEnd(text, at);
      if (end >= 0) at = end - 1;
      else mayClose = false;
    }
  }
  return trimmedEnd(text, start, at);
}

function noteMisread(text: string, span: Span, inFlow: boolean, slips: Slip[]): void {
  if (matchEnd(alias, text, span.start) === span.end) return;
  const source = text.slice(span.start, span.end);
  const mark = inFlow ? /[,[\]{}]/.exec(source)?.[0] : undefined;
  // Inside brackets, a colon with no expression before it more likely follows a missing comma.
  const hasColon = /:(?:\s|$)/.test(source) && (!inFlow || source.includes('?'));
  const cause =
    firstCharacters[source[0]!] ??
    (mark && `inside \`{ }\` or \`[ ]\`, \`${mark}\` is part of YAML's own syntax`) ??
    (hasColon ? '`: ` starts a map' : /\s#/.test(source) ? '` #` starts a comment' : undefined);
  if (cause) slips.push({ kind: 'misread', ...span, cause });
}
