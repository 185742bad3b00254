import type { ParsedFile } from '../project/parsed-file.ts';
import type { Answer, Ask, Facts } from './model/facts.ts';
import type { FlowView } from './model/file-view.ts';

/** Runs a flow's rules, or leaves them out. `check` says whether they found nothing. */
export type EachFlow = (flow: FlowView, check: (ask: Ask) => boolean) => void;

interface Sound {
  readonly path: string;
  readonly facts: Facts;
  /** By the text of each flow in which the rules found nothing, the answers that they rested on. */
  readonly flows: Map<string, Set<Answer>>;
}

/** Of the file that was checked last, which is the one being typed in. */
let latest: Sound | undefined;

/** Passes over a flow that was sound before the edit, if its text and its answers are the same. */
export function skippingSoundFlows(file: ParsedFile, facts: Facts, asked: Set<Answer>): EachFlow {
  const before = latest?.path === file.path ? latest : undefined;
  const { flows } = (latest = { path: file.path, facts, flows: new Map() });
  return (flow, check) => {
    const text = ownTextOf(file, flow);
    let answers = text === undefined ? undefined : before?.flows.get(text);
    let isSound = answers?.values().every((answer) => facts.upholds(answer, before!.facts));
    if (!isSound) isSound = check(facts.asker((answers = new Set())));
    if (isSound && text !== undefined) flows.set(text, answers);
    for (const answer of answers!) asked.add(answer);
  };
}

/** Nothing if its meaning may depend on other text: through an alias, or a part that could not be read. */
function ownTextOf({ text, document }: ParsedFile, { flow, span, doubts }: FlowView): string | undefined {
  if (document.givenUp.length > 0 || doubts.size > 0 || flow.$node.start < span.start) return undefined;
  const own = text.slice(span.start, span.end);
  return /\*\S/.test(own) ? undefined : own;
}
