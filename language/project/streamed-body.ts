import { childrenOf, type Expression } from '../expression/syntax.ts';
import type { Flow } from '../flow/flow.ts';
import type { ModelNode } from '../flow/model.ts';
import { placeOfParam } from '../flow/params.ts';
import type { Step } from '../flow/step.ts';
import { capturesOf } from '../flow/triggers/http.ts';
import type { Span } from '../source/span.ts';
import { paramsOf, type Project } from './project.ts';

type Split = NonNullable<Step['split']>;

/** The keys under `request.body` that a `streaming` split goes over, or nothing if it goes over something else. */
export function streamedPath({ streaming, over }: Split): string[] | undefined {
  const [part, ...path] = (streaming && over.kind === 'expression' && keysFromRequest(over.expression)) || [];
  return part === 'body' ? path : undefined;
}

/**
 * A body that is streamed is never there as a whole, so it can be streamed only if one split is all that reads it.
 * Gives nothing for a flow that has no such split, and else says what stands in the way, if anything.
 */
export function bodyStreaming(
  flow: Flow,
  project: Project,
): { split: Split; obstacle: string | undefined } | undefined {
  const reads = bodyReads(flow, project, true, new Set());
  const streamed = reads.find((read) => read.streamedBy);
  return (
    streamed?.streamedBy && { split: streamed.streamedBy, obstacle: reads.find((read) => read !== streamed)?.what }
  );
}

interface BodyRead {
  readonly what: string;
  readonly streamedBy?: Split | undefined;
}

const outlivesRequest: BodyRead = { what: 'an async step, which goes on after the response,' };

function bodyReads(flow: Flow, project: Project, readsParams: boolean, seen: Set<unknown>): BodyRead[] {
  const file = project.files.find(({ path }) => path === flow.$file.path);
  if (!file || seen.has(flow.$node)) return [];
  seen.add(flow.$node);
  const inFlow = ({ owner }: { owner: ModelNode }) => isLiveIn(owner, flow);
  const reads: BodyRead[] = [];

  const captures = capturesOf(flow.trigger?.http?.path ?? '');
  for (const param of readsParams ? paramsOf(flow, project) : []) {
    if (placeOfParam(param, captures) === 'body') reads.push({ what: `the param ${param.name}` });
  }
  for (const { owner, field, node, expressions } of file.expressions.filter(inFlow)) {
    const isStreamed = owner.$field === 'split' && field === 'over' && streamedPath(owner as Split) !== undefined;
    if (expressions.some(readsBody))
      reads.push({ what: `\`${sourceOf(file.text, node)}\``, streamedBy: isStreamed ? (owner as Split) : undefined });
    if (isStreamed && isAsync(owner)) reads.push(outlivesRequest);
  }
  if (publishesRequest(flow)) reads.push({ what: 'a `publish` with no `body`' });
  for (const { name, role, owner } of file.names.filter(inFlow)) {
    const uses = 'uses' in role ? role.uses : undefined;
    const other = uses === 'flow' || uses === 'target' ? project.flows.get(name) : undefined;
    const theirs = other ? bodyReads(other, project, uses === 'target', seen) : [];
    reads.push(...theirs);
    if (theirs.length > 0 && isAsync(owner)) reads.push(outlivesRequest);
  }
  return reads;
}

function sourceOf(text: string, { start, end }: Span): string {
  return text.slice(start, end).replace(/\s+/g, ' ');
}

function isAsync(part: ModelNode | undefined): boolean {
  return part !== undefined && ((part as Step).async === true || isAsync(part.$parent));
}

function isLiveIn(part: ModelNode | undefined, flow: Flow): boolean {
  if (!part || (part as Step).exclude) return false;
  return part.$node === flow.$node || isLiveIn(part.$parent, flow);
}

function publishesRequest(part: unknown): boolean {
  if (Array.isArray(part)) return part.some(publishesRequest);
  if (typeof part !== 'object' || part === null || !('$shape' in part)) return false;
  const step = part as Step;
  if (step.exclude) return false;
  if (step.publish && !step.publish.body) return true;
  return Object.keys(step.$shape.fields).some((field) => publishesRequest(step[field as keyof Step]));
}

function readsBody(expression: Expression): boolean {
  const keys = keysFromRequest(expression);
  if (!keys) return childrenOf(expression).some(readsBody);
  return keys[0] === undefined || keys[0] === 'body' || keys[0] === 'bytes';
}

/** For `request.a.b`, gives `a` and `b`. */
function keysFromRequest(expression: Expression): string[] | undefined {
  if (expression.kind === 'variable') return expression.name === 'request' ? [] : undefined;
  if (expression.kind !== 'member' || expression.property.kind !== 'literal') return undefined;
  const key = expression.property.value;
  const before = keysFromRequest(expression.object);
  return before && typeof key === 'string' ? [...before, key] : undefined;
}
