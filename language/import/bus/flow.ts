import { capturesOf } from '../../flow/triggers/http.ts';
import { limits } from '../../limits.ts';
import { ImportError } from '../result.ts';
import { unlessEmpty, withComment, type Yaml, type YamlFields } from '../yaml.ts';
import { template, termOf, textIn, valueOf, type Parts, type Term } from './code.ts';
import { Untranslatable, type Element } from './element.ts';
import { ifRead, prune, variablesIn, type Step } from './prune.ts';
import { guarded } from './secrets.ts';
import type { Target } from './target.ts';

/**
 * Mule and Synapse pass one message along and change it, where our steps each have a result. So each part of that
 * message is a slot, which holds the expression that gives it just now: `payload` is what would be sent on, byte for
 * byte, and `body` the same, parsed. A variable shadows each slot, for where ways meet; `prune` drops the needless ones.
 */
export type Slots = Readonly<Record<string, string>>;

const headerSlot = 'header ';
export const arriving: Slots = {
  payload: 'request.bytes',
  body: 'request.body',
  status: '200',
  headers: 'request.headers',
};

/** A flow under way. */
export class FlowBuilder {
  readonly target: Target;
  readonly first: Slots;
  /** Undefined where no run gets to. */
  slots: Slots | undefined;
  /** Every variable of the original that has been set. */
  readonly assigned = new Set<string>();
  /** The message at each `stop: success`. */
  #exits: Slots[] = [];
  readonly #changed = new Set<string>();

  constructor(target: Target, first: Slots = arriving) {
    this.target = target;
    this.slots = this.first = first;
  }

  slot(name: string): string {
    return this.slots?.[name] ?? 'null';
  }

  /** The payload where an expression wants all of it. */
  get payload(): Term {
    const payload = this.slot('payload');
    return payload === this.slot('body') ? { code: payload } : { code: `text(${payload})`, type: 'text' };
  }

  /** Points slots at expressions whose values will not change. */
  point(slots: Slots): Step {
    for (const name of Object.keys(slots)) this.#changed.add(name);
    this.slots = { ...this.slots, ...slots };
    return ifRead(
      Object.fromEntries(Object.entries(slots).map(([name, code]) => [this.target.shadow(name), valueOf(code)])),
    );
  }

  /** Works a slot's value out now. */
  assign(slot: string, value: Yaml): Step {
    this.point({ [slot]: this.target.shadow(slot) });
    return { set: { [this.target.shadow(slot)]: value } };
  }

  put(slot: string, term: Term): Step {
    const isFixed = textIn(term.code) !== undefined || /^(?:\d+|true|false|null|env\.\w+)$/.test(term.code);
    return isFixed ? this.point({ [slot]: term.code }) : this.assign(slot, valueOf(term.code));
  }

  /** `parser` is the function that reads the new payload, if it is text in some format. */
  setPayload(value: Yaml, contentType = 'null', parser?: string): Step[] {
    const payload = this.target.shadow('payload');
    return [
      this.assign('payload', value),
      this.point({ body: parser ? `${parser}(${payload})` : payload, contentType }),
    ];
  }

  /** For a `notImported` step that made a new payload, so that what the user writes in its place takes effect. */
  awaitPayloadOf(step: Step): Step[] {
    const payload = this.target.shadow('payload');
    const remark = `Later steps read the result of this from the variable \`${payload}\`.`;
    return [withComment(step, remark), this.point({ payload, body: payload })];
  }

  setVariable(name: string, value: Parts): Step {
    const variable = this.target.variable(name);
    this.assigned.add(variable);
    const parts = guarded(this.target.draft, name, value);
    return { set: { [variable]: parts.length > 1 ? template(parts) : valueOf(termOf(parts).code) } };
  }

  setHeader(name: string, value: Parts): Step {
    if (name.toLowerCase() === 'content-type') return this.put('contentType', termOf(value));
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new Untranslatable('a header name that is not fixed');
    return this.put(headerSlot + name, termOf(guarded(this.target.draft, name, value)));
  }

  header(name: string): Term {
    return { code: this.slot(headerSlot + name) };
  }

  get headerNames(): string[] {
    const slots = Object.keys(this.slots ?? {}).filter(
      (slot) => slot.startsWith(headerSlot) && this.slot(slot) !== 'null',
    );
    return slots.map((slot) => slot.slice(headerSlot.length));
  }

  /** An answer takes the message's place. */
  receive(slots: Slots): Step {
    const cleared = this.headerNames.map((name) => [headerSlot + name, 'null']);
    return this.point({ contentType: 'null', ...Object.fromEntries(cleared), ...slots });
  }

  /** The fields that send the message on. */
  outgoing(more: YamlFields = {}, hasBody = true): YamlFields {
    const headers = Object.fromEntries(this.headerNames.map((name) => [name, valueOf(this.header(name).code)]));
    return {
      headers: unlessEmpty({ ...headers, ...more }),
      contentType: (hasBody && valueOf(this.slot('contentType'))) || undefined,
      body: (hasBody && valueOf(this.slot('payload'))) || undefined,
    };
  }

  stop(): Step {
    if (this.slots) this.#exits.push(this.slots);
    this.slots = undefined;
    return { stop: 'success' };
  }

  fail(fields: YamlFields): Step {
    this.slots = undefined;
    return { stop: fields };
  }

  /** Translates ways of which a run takes one, and goes on from where they meet. */
  either(ways: readonly (() => Step[])[]): Step[][] {
    const start = this.slots;
    const ends: Slots[] = [];
    const lists = ways.map((way) => {
      this.slots = start;
      const steps = way();
      if (this.slots) ends.push(this.slots);
      return steps;
    });
    this.slots = this.#met(ends);
    return lists;
  }

  choose(choices: readonly { when?: Term | undefined; steps: () => Step[] }[]): Step[] {
    const last = choices.findIndex(({ when }) => !when || when.code === 'true');
    const live = (last < 0 ? choices : choices.slice(0, last + 1)).filter(({ when }) => when?.code !== 'false');
    const lists = this.either([...live.map(({ steps }) => steps), ...(last < 0 ? [() => []] : [])]);
    const all = live.map(({ when }, index) => ({
      when: when?.code === 'true' ? undefined : when?.code,
      steps: lists[index]!,
    }));
    while (all.at(-1)?.steps.length === 0) all.pop();
    return all.length > 1 ? [{ choose: all }] : all.flatMap((only): Step[] => (only.when ? [only] : only.steps));
  }

  /** Translates steps that run on a copy of the message, and that a `stop` ends alone. */
  aside<Result>(translate: () => Step[], atEnd?: () => Result): { steps: Step[]; result: Result | undefined } {
    const [slots, exits] = [this.slots, this.#exits];
    this.#exits = [];
    try {
      const steps = translate();
      this.toExit();
      return { steps, result: atEnd?.() };
    } finally {
      [this.slots, this.#exits] = [slots, exits];
    }
  }

  /** Goes to where any step may have failed. */
  toFailure(): void {
    if (this.slots) this.#exits.push(this.slots);
    this.slots = {
      ...this.first,
      ...Object.fromEntries([...this.#changed].map((name) => [name, this.target.shadow(name)])),
    };
  }

  /** Goes to where all ways that succeed meet. */
  toExit(): void {
    this.slots = this.#met([...this.#exits, ...(this.slots ? [this.slots] : [])]) ?? this.first;
  }

  /** The steps for an element. If it has no counterpart, or a part of it has none, one of them says so. */
  translate(element: Element, translate: () => Step[]): Step[] {
    const { slots, target } = this;
    if (++target.work > limits.importedSteps.value)
      throw new ImportError(
        `${element.place}: the project would have more than ${limits.importedSteps.value.toLocaleString('en')} steps. Import fewer files at a time.`,
      );
    try {
      const steps = translate();
      const { notImported, remark } = target.leftovers(element);
      const [first = { steps: [] }, ...rest] = steps;
      return [...notImported, ...(remark ? [withComment(first, remark), ...rest] : steps)];
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      this.slots = slots;
      return [target.notImported(element, error.message)];
    }
  }

  /** The flow's fields, without needless bookkeeping. A called flow gets what it lacks as params. */
  finish(
    head: YamlFields,
    steps: Step[],
    onError: Step[],
    response?: YamlFields,
  ): YamlFields & { params?: YamlFields | undefined } {
    const atStop = variablesIn(response);
    const afterFailure = new Set<string>();
    const recovery = prune(onError, afterFailure, { atStop, always: [] });
    const live = new Set(atStop);
    const body = prune(steps, live, { atStop, always: [...afterFailure] });
    const captures = capturesOf(String((head.trigger as { http?: YamlFields } | undefined)?.http?.path ?? ''));
    const lacking = [...new Set([...live, ...afterFailure])].filter(
      (name) => this.target.isVariable(name) && !captures.includes(name),
    );
    const each = (value: (name: string) => Yaml) =>
      unlessEmpty(Object.fromEntries(lacking.map((name) => [name, value(name)])));
    const start = head.trigger
      ? { set: each((name) => valueOf(this.first[this.target.slotOf(name) ?? ''] ?? 'null')) }
      : { params: each(() => ({ optional: true })) };
    return {
      ...head,
      ...start,
      steps: body.length > 0 ? body : undefined,
      response: response && unlessEmpty(response),
      onError: recovery.length > 0 ? recovery : undefined,
    };
  }

  #met(ends: readonly Slots[]): Slots | undefined {
    const [first] = ends;
    if (!first) return undefined;
    const names = new Set(ends.flatMap((end) => Object.keys(end)));
    const isAgreed = (name: string) => ends.every((end) => (end[name] ?? 'null') === (first[name] ?? 'null'));
    const met = Object.fromEntries(
      [...names].map((name) => [name, isAgreed(name) ? (first[name] ?? 'null') : this.target.shadow(name)]),
    );
    return ends.every(({ body, payload }) => body === payload) ? { ...met, body: met.payload! } : met;
  }
}
