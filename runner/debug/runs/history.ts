import { limits } from '../../../language/limits.ts';
import type { Masker } from '../masking.ts';
import type { TraceListener } from '../recorder.ts';
import type { Moment, RunTrace } from '../trace.ts';

/** The recent runs. A busy flow pushes out its own, not those of a flow that seldom runs. */
export class History implements TraceListener {
  readonly #byFlow = new Map<string, RunTrace[]>();
  #count = 0;
  #bytes = 0;

  runStarted(trace: RunTrace): void {
    const { name } = trace.frame.flow;
    const traces = this.#byFlow.get(name);
    if (traces) traces.push(trace);
    else this.#byFlow.set(name, [trace]);
    trace.keptBytes = 0;
    if (++this.#count > limits.historyRuns.value) this.#forgetEarliest(this.#fullest(({ length }) => length));
  }

  runEnded(trace: RunTrace): void {
    if (trace.keptBytes === undefined) return;
    trace.keptBytes = trace.bytes;
    this.#bytes += trace.bytes;
    while (this.#bytes > limits.historyBytes.value)
      this.#forgetEarliest(this.#fullest((traces) => traces.reduce((sum, each) => sum + each.keptBytes!, 0)));
  }

  /** Earliest first. */
  get traces(): RunTrace[] {
    return [...this.#byFlow.values()].flat().toSorted((a, b) => a.frame.run.number - b.frame.run.number);
  }

  trace(run: number): RunTrace {
    const found = this.traces.find(({ frame }) => frame.run.number === run);
    if (!found) throw new Error(`Run #${run} is no longer in the history.`);
    return found;
  }

  /** The runs that took the messages that these steps published, each attempt included. */
  consumersOf(moments: readonly Moment[]): RunTrace[] {
    const ids = new Set<unknown>(moments.flatMap(publishedIds));
    return ids.size > 0 ? this.traces.filter((trace) => ids.has(messageIdOf(trace))) : [];
  }

  /** The earlier run that published a run's message. */
  causeOf(trace: RunTrace): RunTrace | undefined {
    const id = messageIdOf(trace);
    if (id === undefined) return undefined;
    return this.traces.find(
      ({ frame, moments }) =>
        frame.run.number < trace.frame.run.number && moments.some((moment) => publishedIds(moment).includes(id)),
    );
  }

  /** A secret stays one in the runs that it was published to. */
  maskerOf(trace: RunTrace): Masker {
    const cause = this.causeOf(trace);
    const outer = cause && this.maskerOf(cause);
    const { run } = trace.frame;
    return outer ? { mask: (text) => run.mask(outer.mask(text)) } : run;
  }

  #fullest(sizeOf: (traces: readonly RunTrace[]) => number): RunTrace[] {
    let [fullest, most]: [RunTrace[], number] = [[], 0];
    for (const traces of this.#byFlow.values()) {
      const size = sizeOf(traces);
      if (size > most) [fullest, most] = [traces, size];
    }
    return fullest;
  }

  #forgetEarliest(traces: RunTrace[]): void {
    const trace = traces.shift()!;
    this.#count--;
    this.#bytes -= trace.keptBytes!;
    trace.keptBytes = undefined;
  }
}

export function messageIdOf({ frame }: RunTrace): string | undefined {
  const id = frame.run.request.message?.id;
  return typeof id === 'string' ? id : undefined;
}

function publishedIds({ exchanges = [] }: Moment): string[] {
  return exchanges.flatMap(({ sent }) => sent.send?.message.id ?? []);
}
