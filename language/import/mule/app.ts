import { isSecretName } from '../../flow/secret-name.ts';
import { interpolated, template, textTerm, valueOf, wholeNumber, type Parts, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { FlowBuilder, type Slots } from '../bus/flow.ts';
import { ifRead, variablesIn, type Step } from '../bus/prune.ts';
import type { Sources } from '../bus/sources.ts';
import { Target } from '../bus/target.ts';
import { environmentNameFrom } from '../names.ts';
import { literal, type YamlFields } from '../yaml.ts';

export const placeholder = /\$\{([^{}:]+)(?::([^{}]*))?\}/g;

/** An element's module and name, such as `jms:connector`, whatever its prefix. The core module is left out. */
export function kindOf({ xml, name }: Element): string {
  const module = xml.namespace
    ? xml.namespace
        .replace(/\/[\d.]+$/, '')
        .split('/')
        .at(-1)!
    : xml.name.slice(0, -name.length - 1);
  return module === 'core' || module === '' ? name : `${module.replace(/^(http|amqp)s$/, '$1')}:${name}`;
}

/** Studio's name for an element. */
export function titleOf({ xml }: Element): string | undefined {
  return xml.attributes.find(({ name }) => name.endsWith(':name'))?.value;
}

/** The first of the elements that has the attribute. */
export function holderOf(elements: readonly (Element | undefined)[], attribute: string): Element | undefined {
  return elements.filter((each) => each?.get(attribute) !== undefined)[0];
}

/** What a called flow takes and gives. */
export interface Callee {
  readonly name: string;
  readonly params: readonly string[];
  /** The field of its response for each slot that it changes. */
  readonly fields: Slots;
  /** The slots that it sets to a fixed value. */
  readonly fixed: Slots;
  readonly variables: readonly string[];
  /** How the message must look for this translation to serve, where that matters to it. */
  readonly isParsed: boolean | undefined;
  readonly properties: string | undefined;
}

/** Gives the steps for one element. */
export type Processor = (flow: MuleFlow, element: Element) => Step[];
export type Processors = Readonly<Record<string, Processor>>;
type Sequence = (flow: MuleFlow, elements: readonly Element[]) => Step[];

/** A Mule application: its named elements and its properties. */
export class App extends Target {
  readonly globals: readonly Element[];
  readonly sequence: Sequence;
  /** The translations of each flow that is called. One that is only copied into its callers has none. */
  readonly callees = new Map<Element, Callee[]>();
  /** The flows and processors that are being translated, to find a circle. */
  readonly #open = new Set<Element>();
  readonly #named = new Map<string, Element>();
  readonly #properties: Map<string, string>;
  readonly #unknownPorts = new Set<string>();
  #elements: Element[] | undefined;
  #variableNames: Set<string> | undefined;

  constructor(sources: Sources, sequence: Sequence) {
    super(sources, {
      silent:
        /^(?:name|id|version|processingStrategy|initialState|encoding|validateConnections|specification|persistentDelivery|lazy-init|enableNotifications|logException|reasonPhrase|property-placeholder|import|metadata)$/,
      tuning:
        /^reconnect|threading-profile$|^(?:queue|pooling)-profile$|^raml-api-configuration$|^error-response-builder$/,
    });
    this.sequence = sequence;
    const flattened = (element: Element): Element[] =>
      element.name === 'beans' ? element.parts.flatMap(flattened) : [element];
    this.globals = sources.roots.flatMap((root) => root.parts.flatMap(flattened));
    this.#properties = new Map(sources.properties);
    for (const element of this.globals) {
      const name = element.xml.attributes.find((each) => each.name === 'id' || each.name === 'name')?.value;
      if (name === undefined) continue;
      if (element.name === 'global-property')
        this.#properties.set(name, this.#properties.get(name) ?? element.settle().get('value') ?? '');
      else if (!this.#named.has(name)) this.#named.set(name, element);
    }
  }

  /** Every element inside the global ones. */
  get elements(): readonly Element[] {
    return (this.#elements ??= this.globals.flatMap((each) => each.descendants()));
  }

  setsVariable(name: string): boolean {
    this.#variableNames ??= new Set(
      [...this.globals, ...this.elements].flatMap(({ xml }) =>
        xml.attributes.flatMap(({ name, value }) => {
          if (/[vV]ariableName$/.test(name)) return [value];
          // An enricher's target, or a `{name}` in an APIkit route.
          return name === 'target' || name === 'name' ? (value.match(/\w+(?=['"\]]*\]$|\})/g) ?? []) : [];
        }),
      ),
    );
    return name === 'counter' || this.#variableNames.has(name);
  }

  /** A port of its own for each placeholder that no file gives a value. */
  sparePort(written: string): string {
    if (this.resolved(written).includes('${')) this.#unknownPorts.add(written);
    return String(8081 + [...this.#unknownPorts].indexOf(written));
  }

  /** Translates something that a name refers to. */
  inside<Result>(element: Element, translate: () => Result): Result {
    if (this.#open.has(element)) throw new Untranslatable('a reference to itself');
    this.#open.add(element);
    try {
      return translate();
    } finally {
      this.#open.delete(element);
    }
  }

  find(name: string | undefined): Element | undefined {
    return name === undefined ? undefined : this.#named.get(name)?.read();
  }

  need(name: string): Element {
    const found = this.find(name);
    if (!found) throw new Untranslatable(`${name}, which is in none of the files`);
    return found;
  }

  /** With the placeholders that have a value filled in. */
  resolved(text: string, depth = 0): string {
    return text.replace(placeholder, (whole, key: string, fallback?: string) => {
      const value = this.#properties.get(key) ?? fallback;
      return value === undefined || depth > 3 ? whole : this.resolved(value, depth + 1);
    });
  }

  number(element: Element | undefined, attribute: string): number | undefined {
    const text = element?.get(attribute);
    const number = wholeNumber(text && this.resolved(text));
    if (text && number === undefined)
      this.note(element!, `${attribute} is ${text}, which is not a known number, so the default is used.`);
    return number;
  }

  /** Text in which each placeholder is a constant. `fallback` serves for one that no file gives a value. */
  parts(at: Element, text: string, fallback?: string): Parts {
    return interpolated(text, placeholder, ([whole, key]) => this.constant(at, key!, whole, fallback));
  }

  setting(at: Element | undefined, attribute: string, fallback?: string): string | undefined {
    const text = at?.get(attribute);
    return text === undefined ? undefined : template(this.parts(at!, text, fallback));
  }

  constant(at: Element, key: string, written: string, fallback?: string): Term {
    const resolved = this.resolved(written);
    const value = resolved === written ? undefined : resolved;
    if (isSecretName(key) || /:\/\/[^/]*:[^/]*@|password=/i.test(resolved))
      return { code: this.draft.secret(key, value) };
    const name = this.names.for(`constant ${key}`, key, 'setting');
    if (!Object.hasOwn(this.draft.constants, name)) {
      const variable = environmentNameFrom(key);
      if (value === undefined)
        this.note(
          at,
          `No .properties file gives ${key}, so it is read from ${variable}${fallback ? `, or else is ${fallback}` : ''}.`,
        );
      const unknown = () =>
        fallback ? `env.${variable} ?? ${wholeNumber(fallback) ?? textTerm(fallback).code}` : this.draft.secret(key);
      this.draft.constants[name] =
        value === undefined ? `\${${unknown()}}` : /^[1-9]\d{0,8}$/.test(value) ? Number(value) : literal(value);
    }
    return { code: name };
  }
}

export class MuleFlow extends FlowBuilder {
  readonly app: App;
  /** Its name in the original. */
  readonly title: string;
  /** The flow that APIkit's router hands the request to. */
  route: Element | undefined;
  /** Whether the outbound properties have been read. */
  readsProperties = false;
  /** What holds the failure, inside an exception strategy. */
  failure: string | undefined;
  /** Each slot that its steps have pointed elsewhere, in order. */
  readonly touched: string[] = [];
  #depth = 0;
  #hasHadType = false;
  /** For its trigger, from a filter of repeats. */
  dedupe: YamlFields | undefined;
  /** Whether its trigger is a queue or a topic. */
  isConsuming = false;
  /** Whether a transaction is sure to be open. */
  isTransacted = false;

  constructor(app: App, title: string, first?: Slots) {
    super(app, first);
    this.title = title;
    this.app = app;
  }

  /** Whether the step under way stands directly in the flow. */
  get isAtTop(): boolean {
    return this.#depth === 1;
  }

  /** Whether the payload is a value, and not bytes or text that stand for one. */
  get isParsed(): boolean {
    return this.slot('payload') === this.slot('body');
  }

  /** The slots of the outbound properties that are set. */
  get properties(): string[] {
    const slots = Object.keys(this.slots ?? {});
    return slots.filter((slot) => /^(?:header |contentType$)/.test(slot) && this.slot(slot) !== 'null').sort();
  }

  override point(slots: Slots): Step {
    this.#hasHadType ||= (slots.contentType ?? 'null') !== 'null' || this.slot('contentType') !== 'null';
    this.touched.push(...Object.keys(slots));
    // Most flows never have a content type of their own, and so need no variable for it.
    const { contentType: _, ...others } = slots;
    return super.point(this.#hasHadType ? slots : others);
  }

  override header(name: string): Term {
    this.readsProperties = true;
    return super.header(name);
  }

  override outgoing(more?: YamlFields, hasBody?: boolean): YamlFields {
    this.readsProperties = true;
    return super.outgoing(more, hasBody);
  }

  process(elements: readonly Element[]): Step[] {
    this.#depth++;
    try {
      return this.app.sequence(this, elements);
    } finally {
      this.#depth--;
    }
  }

  /** Keeps the message as it is now. The function gives the steps that bring it back. */
  keep(): [Step, () => Step[]] {
    const { app, slots = {} } = this;
    const since = this.touched.length;
    const shadows = new Set(variablesIn(Object.values(slots).map(valueOf)).filter((name) => app.slotOf(name)));
    const copies = [...shadows].map(
      (name) => [name, app.names.for(`${name} at ${this.#depth}`, `earlier ${name}`)] as const,
    );
    const restore = () => {
      const touched = new Set(this.touched.slice(since));
      const back = copies
        .filter(([name]) => touched.has(app.slotOf(name)!))
        .map(([name, copy]) => [name, valueOf(copy)]);
      return [
        ifRead(Object.fromEntries(back)),
        this.point(Object.fromEntries(Array.from(touched, (slot) => [slot, slots[slot] ?? 'null']))),
      ];
    };
    return [ifRead(Object.fromEntries(copies.map(([name, copy]) => [copy, valueOf(name)]))), restore];
  }
}
