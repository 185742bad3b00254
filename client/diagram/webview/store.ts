import { useEffect, useState, useSyncExternalStore } from 'react';
import type { End, Target } from '../../../language/graph/edit/editing.ts';
import type { Graph, GraphLink, GraphNode, NodeContent, Point, Slot } from '../../../language/graph/graph.ts';
import type { AnswerTo, ParamsOf, Picture } from '../../../server/diagram/protocol.ts';
import type { Options, Overlay, Question } from '../messages.ts';
import { ask, savedOptions } from './host.ts';

/** What a click or the Enter key does next. */
export type Tool =
  | {
      readonly kind: 'link';
      readonly from: End;
      readonly targets: readonly End[];
      readonly aim?: End;
      readonly pointer?: Point;
    }
  | { readonly kind: 'place'; readonly slots: readonly Slot[]; readonly aim?: Slot; put(slot: Slot): void };

export interface State {
  /** The last good one. It is null if the file has none. */
  readonly picture?: Picture | null;
  /** Set while the text is too broken to draw. */
  readonly stale?: Picture['syntaxError'];
  readonly options: Options;
  readonly overlay: Overlay;
  readonly selected?: string;
  readonly tool?: Tool;
  /** Open, with the gap that it fills if one was picked. */
  readonly palette?: {
    readonly onRight?: boolean;
    readonly into?: Pick<Slot, 'list' | 'index' | 'label'> & Pick<Target, 'file'>;
  };
  readonly drawer?: 'properties' | 'outline';
  readonly mapping?: Target;
  readonly search?: string;
  /** Default: shown for a diagram too large to take in at once. */
  readonly minimap?: boolean;
  readonly notice?: string;
}

export let state: State = {
  options: savedOptions(),
  overlay: { problems: [], breakpoints: [], paused: null, activity: null, run: null },
};
const listeners = new Set<() => void>();

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useStore<T>(select: (state: State) => T): T {
  return useSyncExternalStore(subscribe, () => select(state));
}

/** The server's answer, asked for again whenever the question or the picture changes. The last one stays meanwhile. */
export function useAnswer<Name extends Question>(question: Name, params: ParamsOf<Name> | undefined) {
  const [answer, setAnswer] = useState<AnswerTo<Name>>(null);
  const versions = useStore(({ picture }) => picture?.versions);
  useEffect(() => {
    let isCurrent = true;
    if (params) void ask(question, params).then((fresh) => isCurrent && setAnswer(fresh));
    return () => void (isCurrent = false);
  }, [question, JSON.stringify(params), versions]);
  return params ? answer : null;
}

/** Works something out again only when one of its inputs is another. */
export function remembered<Inputs extends unknown[], T>(work: (...inputs: Inputs) => T): (...inputs: Inputs) => T {
  let last: { inputs: Inputs; result: T } | undefined;
  return (...inputs) => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) last = { inputs, result: work(...inputs) };
    return last.result;
  };
}

const noGraph: Graph = { view: 'flow', title: '', nodes: [], links: [], slots: [] };
export const graphOf = ({ picture }: State) => picture?.graph ?? noGraph;

export type Item = NodeContent | GraphLink;
const indexOf = remembered(({ nodes, links, undrawn = [] }: Graph) => ({
  nodes: new Map(nodes.map((node) => [node.id, node])),
  items: new Map<string | undefined, Item>([...links, ...undrawn, ...nodes].map((item) => [item.id, item])),
}));

export const nodeOf = (id: string | undefined): GraphNode | undefined => indexOf(graphOf(state)).nodes.get(id ?? '');
export const itemOf = (id: string | undefined) => indexOf(graphOf(state)).items.get(id);
export const selectedItem = ({ selected }: State) => itemOf(selected);
