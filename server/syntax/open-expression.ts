import type { ParsedFile } from '../../language/project/parsed-file.ts';
import { alternativesOf } from './shapes.ts';
import type { Slot } from './slot.ts';

interface OpenBracket {
  readonly closer: string;
  /** The function, if the bracket opens a call. */
  readonly callee: string | undefined;
  /** How many commas have been written directly in it. */
  argument: number;
}

/** The part of an expression that stands before the cursor. It need not parse. */
export interface OpenExpression {
  readonly source: string;
  /** The outermost first. */
  readonly brackets: readonly OpenBracket[];
  /** Whether the cursor is between quotes. */
  readonly inText: boolean;
}

const closers: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const token = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<callee>\w+)\s*\(|\w+|[^]/gy;

export function openExpressionAt(file: ParsedFile, slot: Slot, offset: number): OpenExpression | undefined {
  const node = slot.entry?.key ?? slot.node;
  if (node && node.kind !== 'scalar') return undefined;
  const isCondition = slot.at === 'value' && alternativesOf(slot.shape).some(({ form }) => form === 'condition');
  if (!isCondition && !file.expressions.some((site) => site.node === node)) return undefined;

  let typed = node && node.value !== null ? file.text.slice(node.start, Math.max(node.start, offset)) : '';
  if (node?.style === 'double') typed = typed.slice(1).replace(/\\(["\\])/g, '$1');
  else if (node?.style === 'single') typed = typed.slice(1).replaceAll("''", "'");
  else if (node && node.style !== 'plain') typed = typed.replace(/.*/, '');
  if (isCondition && !typed.trimStart().startsWith('${')) return withoutEnd(scan(typed));

  for (let open = typed.search(/(?<!\$)\$\{/); open >= 0; open = typed.search(/(?<!\$)\$\{/)) {
    const scanned = scan(typed.slice(open + 2));
    if (typeof scanned !== 'number') return scanned;
    typed = typed.slice(open + 2 + scanned);
  }
  return undefined;
}

const withoutEnd = (scanned: OpenExpression | number) => (typeof scanned === 'number' ? undefined : scanned);

/** What is open at the end of the source, or else where a `}` ends the expression. */
function scan(source: string): OpenExpression | number {
  const brackets: OpenBracket[] = [];
  for (const { 0: text, index, groups } of source.matchAll(token)) {
    const innermost = brackets.at(-1);
    const closer = groups?.callee ? ')' : text.length === 1 && closers[text];
    if (text === '"' || text === "'") return { source, brackets, inText: true };
    if (closer) brackets.push({ closer, callee: groups?.callee, argument: 0 });
    else if (text === innermost?.closer) brackets.pop();
    else if (text === '}') return index + 1;
    else if (text === ',' && innermost) innermost.argument++;
  }
  return { source, brackets, inText: false };
}
