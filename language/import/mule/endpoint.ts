import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { holderOf, kindOf, type App, type MuleFlow } from './app.ts';

const transactionActions: Readonly<Record<string, string | undefined>> = {
  ALWAYS_BEGIN: 'always-begin',
  BEGIN_OR_JOIN: 'begin-or-join',
  ALWAYS_JOIN: 'always-join',
  NONE: 'none',
  NEVER: 'none',
  NOT_SUPPORTED: 'none',
};

/** A step's `transaction` for one of Mule's actions. Undefined joins one if it is open. */
export function transactionOf(flow: MuleFlow, action: string | undefined): string | undefined {
  const ours = transactionActions[flow.app.resolved(action ?? '')];
  // Exception strategies run outside the transaction here, and a called flow may have callers without one.
  return ours === 'always-join' && !flow.isTransacted ? undefined : ours;
}

/** An inbound or outbound endpoint, together with the global one that it refers to. */
export class Endpoint {
  readonly element: Element;
  readonly #app: App;
  readonly #layers: readonly Element[];

  constructor(app: App, element: Element) {
    const ref = element.get('ref');
    this.element = element;
    this.#app = app;
    this.#layers = ref === undefined ? [element] : [element, app.need(ref)];
  }

  /** Such as `jms` or `http`. */
  get transport(): string {
    const module = this.#layers.map((layer) => /^(.*):/.exec(kindOf(layer))?.[1]).find(Boolean);
    return (module ?? /^\w+(?=:)/.exec(this.address ?? '')?.[0] ?? '').replace(/^(http|amqp)s$/, '$1');
  }

  get address(): string | undefined {
    return this.known('address');
  }

  get isSecure(): boolean {
    return (
      this.#layers.some(({ xml }) => xml.namespace.endsWith('/https')) || (this.address ?? '').startsWith('https:')
    );
  }

  /** The connector that it names, or the only one of its transport. */
  get connector(): Element | undefined {
    const name = this.get('connector-ref');
    if (name !== undefined) return this.#app.find(name);
    const isOurs = (each: Element) => kindOf(each).startsWith(`${this.transport}:`) && each.name.endsWith('connector');
    return this.#app.globals.find(isOurs)?.read();
  }

  get waitsForReply(): boolean {
    return this.get('exchange-pattern') === 'request-response';
  }

  get transactionAction(): string | undefined {
    const [transaction] = this.#children.filter(({ name }) => name.endsWith('transaction'));
    return transaction && (transaction.settle().get('action') ?? 'ALWAYS_BEGIN');
  }

  /** The transformers and filters that it applies to each message. */
  get processors(): Element[] {
    const named = (this.get('transformer-refs')?.match(/\S+/g) ?? []).map((name) => this.#app.need(name));
    return [
      ...named,
      ...this.#children.filter(({ name }) => /^(?:set-|logger$)|transformer$|(?<!filename-\w+-)filter$/.test(name)),
    ];
  }

  /** The processors for the answer. */
  get responseProcessors(): Element[] {
    const named = (this.get('responseTransformer-refs')?.match(/\S+/g) ?? []).map((name) => this.#app.need(name));
    return [...named, ...(this.child('response')?.parts ?? [])];
  }

  /** The name of a JMS or VM destination, as written. */
  get destination(): { kind: 'queue' | 'topic'; name: string } {
    const [, topicMark, addressed] = /^\w+:\/\/(topic:)?(?:queue:)?([^?]+)/.exec(this.address ?? '') ?? [];
    const topic = this.get('topic');
    const name = topic ?? this.get('queue') ?? this.get('path') ?? addressed;
    if (!name) throw new Untranslatable('no destination');
    return { kind: topic || topicMark ? 'topic' : 'queue', name };
  }

  holder(attribute: string): Element | undefined {
    return holderOf(this.#layers, attribute);
  }

  get(attribute: string): string | undefined {
    return this.holder(attribute)?.get(attribute);
  }

  /** With the placeholders that have a value filled in. */
  known(attribute: string): string | undefined {
    const text = this.get(attribute);
    return text && this.#app.resolved(text);
  }

  setting(attribute: string, fallback?: string): string | undefined {
    return this.#app.setting(this.holder(attribute), attribute, fallback);
  }

  number(attribute: string): number | undefined {
    return this.#app.number(this.holder(attribute), attribute);
  }

  child(name: string): Element | undefined {
    return this.#children.find((child) => child.name === name)?.read();
  }

  /** What a global endpoint holds and nothing has read, such as a selector, stops the flow as it would in place. */
  unreadSteps(): Step[] {
    const unread = (this.#layers[1]?.parts ?? []).filter(
      (part) => /selector|filter/.test(part.name) && part.leftover()[0]?.element === part,
    );
    return unread.map((part) => this.#app.notImported(part));
  }

  get #children(): Element[] {
    return this.#layers.flatMap(({ parts }) => parts);
  }
}

/** The endpoints among the elements, less those that refer to one that is missing. */
export function endpointsIn(app: App, elements: readonly Element[], direction: 'inbound' | 'outbound'): Endpoint[] {
  const isWhole = (ref: string | undefined) => ref === undefined || app.find(ref) !== undefined;
  return elements
    .filter((each) => each.name === `${direction}-endpoint` && isWhole(each.get('ref')))
    .map((each) => new Endpoint(app, each));
}
