import type { InlineValue, Position } from 'vscode-languageserver';
import { childrenOf, freeVariables, type Expression } from '../../language/expression/syntax.ts';
import { isStep, partsOfFlow, spanOfPart } from '../../language/flow/parts.ts';
import type { ExpressionSite } from '../../language/flow/read.ts';
import { flowsIn } from '../../language/project/parsed-file.ts';
import { offsetInScalar, spanInScalar } from '../../language/source/scalar-offsets.ts';
import { touches, type Span } from '../../language/source/span.ts';
import type { Cursor } from '../feature.ts';
import type { FileContext } from '../workspace/workspace.ts';
import type { ExpressionAt } from './protocol.ts';

// What the debugger should evaluate: under the mouse, and at the ends of lines.

type Found = Span & { readonly expression: string };

/** The innermost expression at the cursor, so `a.b` on the `b` of `a.b.c`, and a whole sum on its `+`. */
export function expressionAt(cursor: Cursor): ExpressionAt | null {
  const { file, offset, document } = cursor;
  const site = file.expressions.find(({ node }) => touches(node, offset));
  const at = site ? offsetInScalar(file.text, site.node, offset) : 0;
  const part = innermost(site?.expressions ?? [], at);
  const found =
    site && part ? located(cursor, site, part) : declared(cursor, true).find((name) => touches(name, offset));
  return found ? { range: document.rangeOf(found), expression: found.expression } : null;
}

function innermost(parts: readonly Expression[], at: number): Expression | undefined {
  const part = parts.find((each) => each.kind !== 'literal' && touches(each, at));
  return part && (innermost(childrenOf(part), at) ?? part);
}

/** The variables that the stopped flow has set or read so far, and those that its stopped step is about to read. */
export function inlineValues(context: FileContext, stoppedAt: Position): InlineValue[] {
  const { file, document } = context;
  const offset = document.offsetAt(stoppedAt);
  const flow = flowsIn(file).find(({ value }) => touches(spanOfPart(value), offset));
  if (!flow) return [];
  const parts = partsOfFlow(flow.value).map((part) => ({ ...spanOfPart(part), part }));
  const stopped = parts.findLast((each) => touches(each, offset))!;
  const next = parts.find(({ start, part }) => start > offset && isStep(part));
  const until = Math.min(stopped.end, next?.start ?? Infinity);
  const { start } = flow.value.$node;
  const read = file.expressions
    .filter(({ node, atLoad }) => !atLoad && node.start >= start && node.start < until)
    .flatMap((site) =>
      site.expressions
        .flatMap((whole) => pathsIn(whole, freeVariables(whole)))
        .map((part) => located(context, site, part)),
    );
  const set = declared(context, false).filter(
    (name) => name.start >= start && name.start < (stopped.part === flow.value ? until : offset),
  );
  const lineOf = (found: Found) => document.positionAt(found.start).line;
  const distinct = new Map([...set, ...read].map((found) => [`${lineOf(found)} ${found.expression}`, found]));
  return [...distinct.values()].map((found) => ({ range: document.rangeOf(found), expression: found.expression }));
}

/** Each variable with the fields that are read of it, such as `charge.body.id`. */
function pathsIn(part: Expression, free: readonly Expression[]): Expression[] {
  let root = part;
  while (root.kind === 'member' && root.property.kind === 'literal') root = root.object;
  return free.includes(root) ? [part] : childrenOf(part).flatMap((child) => pathsIn(child, free));
}

function located({ file }: FileContext, { node }: ExpressionSite, part: Expression): Found {
  return { ...spanInScalar(file.text, node, part), expression: String(node.value).slice(part.start, part.end) };
}

function declared({ file }: FileContext, withResults: boolean): Found[] {
  const kinds = ['param', 'variable', ...(withResults ? ['step', 'item', 'constant'] : [])];
  return file.names
    .filter(({ role }) => 'declares' in role && kinds.includes(role.declares))
    .map(({ node: { start, end }, name }) => ({ start, end, expression: name }));
}
