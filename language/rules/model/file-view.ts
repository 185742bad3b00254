import { freeVariables, type ExpressionOf } from '../../expression/syntax.ts';
import { stepsOf, type Flow } from '../../flow/flow.ts';
import type { Handler } from '../../flow/handler.ts';
import type { ModelNode } from '../../flow/model.ts';
import type { ExpressionSite, NameSite } from '../../flow/read.ts';
import type { Step } from '../../flow/step.ts';
import { flowsIn, type ParsedFile } from '../../project/parsed-file.ts';
import { touches, type Span } from '../../source/span.ts';

export interface Read {
  readonly site: ExpressionSite;
  readonly variable: ExpressionOf<'variable'>;
}

/** What is written in one part of a file, less what is excluded. */
export interface Sites {
  readonly names: NameSite[];
  readonly expressions: ExpressionSite[];
  readonly reads: Read[];
  /** Words in text that could not be read. It may have declared them, so they are not reported as unknown. */
  readonly doubts: Set<string>;
}

export interface FlowView extends Sites {
  readonly name: string;
  readonly flow: Flow;
  readonly span: Span;
  readonly steps: readonly Step[];
  readonly excludedSteps: readonly Step[];
  readonly excludedNames: NameSite[];
  readonly handlerLists: readonly (readonly Handler[])[];
}

export interface FileView extends Sites {
  /** Those that are not excluded, in source order. The view's own sites are outside all flows. */
  readonly flows: readonly FlowView[];
  readonly excluded: readonly Span[];
}

const views = new WeakMap<ParsedFile, FileView>();
const noSites = (): Sites => ({ names: [], expressions: [], reads: [], doubts: new Set() });

export function viewOf(file: ParsedFile): FileView {
  let view = views.get(file);
  if (!view) views.set(file, (view = createView(file)));
  return view;
}

export function holds(span: Span, offset: number): boolean {
  return span.start <= offset && offset < span.end;
}

export function flowAt(view: FileView, offset: number): FlowView | undefined {
  return view.flows.findLast(({ span }) => touches(span, offset));
}

function createView(file: ParsedFile): FileView {
  const entries = flowsIn(file);
  const flows = entries.filter(({ value }) => !value.exclude).map(({ name, key, value }) => flowView(name, key, value));
  const excluded = [
    ...entries.filter(({ value }) => value.exclude).map(({ value }) => value.$node),
    ...flows.flatMap((each) => each.excludedSteps.map((step) => step.$node)),
  ];
  const view = { ...noSites(), flows, excluded };
  const byFlow = new Map<ModelNode, FlowView>(flows.map((each) => [each.flow, each]));
  const homeOf = (owner: ModelNode): Sites | undefined => {
    for (let model: ModelNode | undefined = owner; model; model = model.$parent) {
      if ((model as Step).exclude === true) return undefined;
      if (model.$field === 'flows') return byFlow.get(model);
    }
    return view;
  };

  for (const site of file.names) {
    const home = homeOf(site.owner);
    if (home) home.names.push(site);
    else flowAt(view, site.node.start)?.excludedNames.push(site);
  }
  for (const site of file.expressions) {
    const home = homeOf(site.owner);
    if (!home) continue;
    home.expressions.push(site);
    for (const expression of site.expressions) {
      for (const variable of freeVariables(expression)) home.reads.push({ site, variable });
    }
  }
  for (const span of unreadSpans(file)) {
    const { doubts } = flowAt(view, span.start) ?? view;
    for (const [word] of file.text.slice(span.start, span.end).matchAll(/[A-Za-z_]\w*/g)) doubts.add(word);
  }
  return view;
}

function flowView(name: string, key: Span, flow: Flow): FlowView {
  const all = stepsOf(flow);
  const steps = all.filter((step) => !step.exclude);
  const lists = [flow.handlers, flow.response?.handlers, ...steps.map((step) => step.handlers)];
  return {
    ...noSites(),
    name,
    flow,
    span: { start: key.start, end: Math.max(key.end, flow.$node.end) },
    steps,
    excludedSteps: all.filter((step) => step.exclude),
    excludedNames: [],
    handlerLists: lists.filter((list) => list !== undefined),
  };
}

function unreadSpans({ document, problems }: ParsedFile): Span[] {
  return [...document.givenUp, ...[...document.problems, ...problems].flatMap(({ unread }) => unread ?? [])];
}

/** Where to point at a whole step or handler: its first key. */
export function headOf({ $node }: ModelNode): Span {
  return ($node.kind === 'map' ? $node.written[0]?.key : undefined) ?? $node;
}
