import { isFlow, isStep, labelOfPart } from '../../../language/flow/parts.ts';
import { formatDuration } from '../../../language/flow/quantities.ts';
import { toYaml } from '../../../language/source/yaml-write.ts';
import { masked, type Masker } from '../masking.ts';
import { lineOfPart } from '../paths.ts';
import type { EntryKey, RunEntry, RunPath, RunState } from '../protocol.ts';
import { isWorthStopping } from '../stepping.ts';
import type { Moment, RunTrace } from '../trace.ts';
import { shown } from '../variable-tree.ts';
import type { History } from './history.ts';
import { valuesOfRun, valuesOfStep, type NamedValues } from './values.ts';

// The history as the tree that the Runs view shows. A step's key is its number in its run.

const previewLength = 200;

export async function entriesUnder(history: History, key: EntryKey | undefined): Promise<RunEntry[]> {
  if (!key) return history.traces.map(runEntry).reverse();
  const trace = history.trace(key.run);
  const masker = history.maskerOf(trace);
  const values = valueEntries(key, await valuesAt(trace, key), masker);
  if (key.step !== undefined) {
    const moment = momentAt(trace, key.step);
    const inside = stepEntries(trace, masker, ({ caller }) => caller === moment);
    return [...values, ...inside, ...history.consumersOf([moment]).map(runEntry)];
  }
  const cause = history.causeOf(trace);
  const kept = new Set<Moment | undefined>(trace.moments);
  return [
    ...(cause ? [{ ...runEntry(cause), label: `From ${cause.name}` }] : []),
    ...values.filter(({ label }) => label === 'Request'),
    ...stepEntries(trace, masker, ({ caller }) => !kept.has(caller)),
    ...values.filter(({ label }) => label !== 'Request'),
  ];
}

export async function valueText(history: History, key: EntryKey): Promise<string> {
  const trace = history.trace(key.run);
  return toYaml(masked((await valuesAt(trace, key))[key.value ?? ''] ?? null, history.maskerOf(trace)));
}

export function pathOf(trace: RunTrace): RunPath {
  const taken = trace.moments.filter((moment) => stateOf(moment) !== 'skipped');
  const steps = [...Map.groupBy(taken, ({ part }) => part)].map(([part, moments]) => ({
    ...lineOfPart(part),
    failed: moments.some(({ failure }) => failure),
  }));
  return { title: trace.name, steps };
}

/** Such as `202 · 4ms`. */
export function summaryOf({ outcome, startedAt, endedAt, frame, forgotten }: RunTrace): string {
  const { message, method } = frame.run.request;
  const status = method !== null || outcome?.reply.body ? outcome?.reply.status : undefined;
  return joined(
    [status, outcome?.failure?.facts.code].filter(Boolean).join(' '),
    endedAt === undefined ? 'running' : formatDuration(endedAt - startedAt),
    Number(message?.attempt) > 1 && `attempt ${message?.attempt}`,
    forgotten > 0 && `first ${forgotten} steps forgotten`,
  );
}

function runEntry(trace: RunTrace): RunEntry {
  const { frame, outcome, name, time } = trace;
  return {
    key: { run: frame.run.number },
    label: name,
    description: joined(summaryOf(trace), new Date(time).toTimeString().slice(0, 8)),
    state: !outcome ? 'running' : outcome.failure ? 'failed' : 'succeeded',
    place: lineOfPart(frame.flow.model),
  };
}

function stepEntries(trace: RunTrace, masker: Masker, isWanted: (moment: Moment) => boolean): RunEntry[] {
  const { moments, forgotten, frame } = trace;
  return moments.flatMap((moment, index) => {
    const { part, thread, caller, attempts, failure, startedAt, endedAt } = moment;
    if (!isWanted(moment) || !isListed(moment)) return [];
    const state = stateOf(moment);
    const { sent, answer } = moment.exchanges?.at(-1) ?? {};
    const description = joined(
      thread.frame.kind === 'item' && thread !== caller?.thread && thread.ownName,
      masker.mask(sent?.send?.to.name ?? ''),
      failure?.facts.code ?? answer?.status,
      state === 'running' || state === 'skipped' ? state : formatDuration((endedAt ?? startedAt) - startedAt),
      attempts > 1 && `${attempts - 1} ${attempts === 2 ? 'retry' : 'retries'}`,
    );
    const key = { run: frame.run.number, step: forgotten + index };
    return { key, label: labelOfPart(part), description, state, place: lineOfPart(part) };
  });
}

/** A flow's opening, its response and a retry say nothing that the rows around them do not, unless they went wrong. */
function isListed(moment: Moment): boolean {
  const { part, failure, endedAt } = moment;
  if (failure || endedAt === undefined) return true;
  return isFlow(part) ? isWorthStopping(moment) : part.$field !== 'response' && !('retry' in part && part.retry);
}

function stateOf({ part, attempts, failure, endedAt }: Moment): RunState {
  if (failure) return 'failed';
  if (endedAt === undefined) return 'running';
  return isStep(part) && attempts === 0 ? 'skipped' : 'succeeded';
}

function valueEntries(key: EntryKey, values: NamedValues, masker: Masker): RunEntry[] {
  return Object.entries(values).flatMap(([label, value]) =>
    value === undefined
      ? []
      : { key: { ...key, value: label }, label, description: shown(value, masker, previewLength, 2) },
  );
}

function valuesAt(trace: RunTrace, { step }: EntryKey): Promise<NamedValues> {
  return step === undefined ? valuesOfRun(trace) : valuesOfStep(momentAt(trace, step));
}

function momentAt({ moments, forgotten }: RunTrace, step: number): Moment {
  const moment = moments[step - forgotten];
  if (!moment) throw new Error('That step is no longer in the history.');
  return moment;
}

function joined(...parts: (string | number | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
