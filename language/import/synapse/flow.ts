import { binary, textIn, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { arriving, FlowBuilder, type Slots } from '../bus/flow.ts';
import type { Step } from '../bus/prune.ts';
import type { Config } from './config.ts';

export type Mediator = (flow: SynapseFlow, element: Element) => Step[];

/** Where a message is on its way: to the back end, or back from it. */
export type Phase = 'in' | 'out';

/** One of the messages that `iterate` or `clone` makes. */
export interface Copy {
  /** The variables that take its share for `aggregate`, and its answer to the caller. */
  readonly share: string;
  readonly answer: string;
  isAnswered?: boolean;
  /** The `aggregate` that it comes to, and what follows that. */
  joined?: { readonly at: Element; readonly phase: Phase; readonly rest: readonly Element[] };
}

/**
 * Beside the message, slots hold the properties that steer Synapse, such as `outOnly` and `rollback`, so that most are
 * known while importing. `reply` holds the answer to a `send` until the request's mediators have ended.
 */
export class SynapseFlow extends FlowBuilder {
  readonly config: Config;
  readonly at: Element;
  readonly kind: 'http' | 'message' | 'called';
  phase: Phase = 'in';
  isInFault = false;
  /** Whether the payload may be a SOAP envelope. */
  maybeSoap = true;
  /** Whether something is sent back to a message's sender. */
  responds = false;
  copy: Copy | undefined;
  /** What takes the answer to a `send`, unless that names a sequence. */
  outSequence: (() => Step[]) | undefined;
  /** What follows the end of the mediators that are being translated. */
  ending: () => Step[] = () => [];
  /** The mediators still to come, in each open list. */
  pending: Element[][] = [];
  /** The sequences that a `send` names for its answer, and those that an `onError` names. */
  receivers = new Set<string>();
  readonly faultHandlers = new Set<string>();
  /** The arguments of the template that is being copied in. */
  arguments: ReadonlyMap<string, Term> = new Map();
  /** For the comment above the flow. */
  readonly remarks = new Set<string>();
  readonly #within: Element[] = [];
  readonly #mediators: ReadonlyMap<string, Mediator>;

  constructor(
    config: Config,
    mediators: ReadonlyMap<string, Mediator>,
    at: Element,
    kind: SynapseFlow['kind'],
    first: Slots,
  ) {
    super(config, { ...arriving, method: "'POST'", soapAction: 'request.headers.SOAPAction', ...first });
    this.config = config;
    this.#mediators = mediators;
    this.at = at;
    this.kind = kind;
  }

  remark(text: string | undefined, at = this.at): void {
    if (text) this.remarks.add(this.config.note(at, text));
  }

  /** Whether a slot holds true. */
  flag(slot: string): Term {
    const code = this.slot(slot);
    return { code: code === 'null' ? 'false' : code, type: 'boolean' };
  }

  /** One way for each of the texts that a slot may hold, and one for none. */
  bySlot(slot: string, texts: Iterable<string>, way: (text: string) => Step[], otherwise: () => Step[]): Step[] {
    const code = this.slot(slot);
    const fixed = textIn(code);
    if (code === 'null') return otherwise();
    if (fixed !== undefined) return way(fixed);
    const choices = [...texts].map((text) => ({
      when: binary({ code }, '==', { code: JSON.stringify(text) }),
      steps: () => way(text),
    }));
    return this.choose([...choices, { steps: otherwise }]);
  }

  mediate(elements: readonly Element[]): Step[] {
    const rest = [...elements];
    const steps: Step[] = [];
    this.pending.push(rest);
    try {
      for (let element; (element = rest.shift());) steps.push(...this.#mediator(element));
    } finally {
      this.pending.pop();
    }
    return steps;
  }

  /** The mediators that follow the one that is being translated. */
  get following(): Element[] {
    return this.pending.toReversed().flat();
  }

  skip(elements: readonly Element[]): Step[] {
    for (const element of elements) this.config.skipped.add(element.settle());
    return [];
  }

  /** Copies in a named sequence, template or endpoint. */
  within<Result>(named: Element, translate: () => Result): Result {
    if (this.#within.includes(named)) throw new Untranslatable('a way back to itself');
    this.config.used.add(named);
    this.#within.push(named);
    try {
      return translate();
    } finally {
      this.#within.pop();
    }
  }

  /** Translates with some of the flow's fields changed. */
  as<Fields extends Partial<SynapseFlow>>(fields: Fields, translate: () => Step[]): Step[] {
    const before = Object.fromEntries(Object.keys(fields).map((key) => [key, this[key as keyof SynapseFlow]]));
    Object.assign(this, fields);
    try {
      return translate();
    } finally {
      Object.assign(this, before);
    }
  }

  /** Runs mediators to their end, and then `ending`. A `drop` among them comes to that too. */
  through(mediators: () => Step[], ending: () => Step[]): Step[] {
    return this.as({ ending, pending: [] }, () => [...mediators(), ...(this.slots ? ending() : [])]);
  }

  #mediator(element: Element): Step[] {
    if (!this.slots) return this.skip([element]);
    this.config.used.add(element);
    const mediator = this.#mediators.get(element.name);
    const steps = this.translate(element, () => {
      if (!mediator) throw new Untranslatable('');
      return mediator(this, element.read());
    });
    const isLost = steps.length === 1 && steps[0]!.notImported && transformers.test(element.name);
    return isLost ? this.awaitPayloadOf(steps[0]!) : steps;
  }
}

/** The mediators whose job is to make a new payload. */
const transformers = /^(?:datamapper|xslt|fastXSLT|xquery|smooks|jsontransform|payloadFactory)$/;
