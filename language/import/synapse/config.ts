import { listed } from '../../rules/nearest.ts';
import { wholeNumber } from '../bus/code.ts';
import type { Route } from '../bus/common.ts';
import type { Element } from '../bus/element.ts';
import type { Sources } from '../bus/sources.ts';
import { Target } from '../bus/target.ts';

export const settingsRoots = ['axisconfig', 'broker'];

/** What stands around an artifact's name in a key of the registry. */
export const registryPath = '^.*/|[.]xml$';

const globalKinds =
  /^(?:proxy|api|endpoint|inboundEndpoint|messageStore|messageProcessor|localEntry|template|task|registry|taskManager|import|eventSource|priority-?[eE]xecutor)$/;

/** An attribute, without counting it as read. */
export function peek({ xml }: Element, name: string): string | undefined {
  return xml.attributes.find((attribute) => attribute.name === name)?.value;
}

export function nameOf(element: Element): string {
  return peek(element, 'name') ?? peek(element, 'key') ?? element.name;
}

/** The `<parameter>`s of an element. It remembers which have been asked for. */
export class Parameters {
  readonly #values = new Map<string, string>();
  readonly #asked = new Set<string>();

  constructor(owner?: Element) {
    for (const each of (owner?.child('parameters') ?? owner)?.all('parameter') ?? []) {
      const fallback = each.descendants().find(({ name }) => name === 'default');
      this.#values.set(each.settle().get('name') ?? '', (fallback ?? each).text);
    }
  }

  /** From the query of an address such as `jms:/orders?transport.jms.DestinationType=topic`. */
  static inQuery(query: string): Parameters {
    const parameters = new Parameters();
    for (const [, name, value] of query.matchAll(/([^&=]+)=([^&]*)/g)) parameters.#values.set(name!.trim(), value!);
    return parameters;
  }

  /** Takes the values that it lacks. They need not be asked for. */
  inherit(others: Parameters): this {
    for (const [name, value] of others.#values) {
      if (this.#values.has(name)) continue;
      this.#values.set(name, value);
      this.#asked.add(name);
    }
    return this;
  }

  /** The first of these that has a value. */
  get(...names: string[]): string | undefined {
    for (const name of names) this.#asked.add(name);
    return names.map((name) => this.#values.get(name)).find(Boolean);
  }

  number(...names: string[]): number | undefined {
    return wholeNumber(this.get(...names));
  }

  is(...names: string[]): boolean {
    return /^(?:true|enabled)$/i.test(this.get(...names) ?? '');
  }

  /** Says which have been left out, but for those that only tune connections. */
  leftOut(): string | undefined {
    const tuning = /cache|SpecVersion|reconnect|^(?:sequential|coordination|member\.count|serviceType)$/i;
    const names = [...this.#values.keys()].filter((name) => !this.#asked.has(name) && !tuning.test(name));
    return names.length > 0 ? `Parameters left out: ${listed(names, 'and')}.` : undefined;
  }
}

/** A Synapse configuration: its named artifacts, and the server's settings. */
export class Config extends Target {
  readonly artifacts: Element[] = [];
  /** The mediators that stand straight in `<definitions>`, which are the main sequence of an old configuration. */
  readonly loose: Element[] = [];
  /** The HTTP flows whose path ends in `*`, each with the route before that. */
  readonly wildcards: { group: string; name: string; route: Route }[] = [];
  /** What some flow holds. */
  readonly used = new Set<Element>();
  /** What some flow passed over, since no message gets there. */
  readonly skipped = new Set<Element>();
  /** The names of the properties that some mediator sets. */
  readonly settable = new Set<string>();
  readonly #named = new Map<string, Element>();
  readonly #settings: readonly Element[];
  readonly #reaches = new Map<Element, Element[]>();

  constructor(sources: Sources) {
    super(sources, {
      silent:
        /^(?:name|version|description|statistics|trace|locked|registry|taskManager|import|group|optimize|textNode|ConfigurationType)$/,
      tuning:
        /^(?:suspendOnFailure|markForSuspension|retryConfig|enableAddressing|publishWSDL|session|responseAction|completeCondition|correlateOn|property)$/,
    });
    this.#settings = sources.roots.filter(({ name }) => settingsRoots.includes(name));
    const roots = sources.roots.filter((root) => !this.#settings.includes(root));
    for (const each of roots.flatMap((root) => root.descendants())) {
      const isSetter = /^(?:property|variable|result)$/.test(each.name) && each.xml.parent?.local !== 'log';
      this.settable.add(peek(each, isSetter ? 'name' : 'property') ?? '');
    }
    for (const element of roots.flatMap((root) => (root.name === 'definitions' ? root.parts : [root]))) {
      const isGlobal = globalKinds.test(element.name) || (element.name === 'sequence' && !peek(element, 'key'));
      const key = `${element.name} ${nameOf(element)}`;
      if (!isGlobal) this.loose.push(element);
      else if (element.name !== 'api' && nameOf(element) !== element.name && this.#named.has(key))
        this.note(element, `Passed over: ${this.#named.get(key)!.place} has the ${key} too.`);
      else {
        this.#named.set(key, element);
        this.artifacts.push(element);
      }
    }
  }

  /** By name, or by a key in the registry, such as `conf:/endpoints/Bank.xml`. */
  find(kind: string, key: string): Element | undefined {
    const name = key.replace(new RegExp(registryPath, 'g'), '');
    const entry = this.#named.get(`localEntry ${key}`);
    const found = this.#named.get(`${kind} ${key}`) ?? this.#named.get(`${kind} ${name}`) ?? entry?.child(kind);
    if (found && entry?.children.includes(found)) entry.settle();
    return found?.read();
  }

  all(kind: string): Element[] {
    return this.artifacts.filter(({ name }) => name === kind);
  }

  /** An element, all in it, and all in the sequences, templates and endpoints that those name. */
  reach(start: Element): Element[] {
    if (!this.#reaches.has(start)) {
      const reached = new Set([start, ...start.descendants()]);
      for (const { xml } of reached) {
        const names = [
          xml.text.trim(),
          ...xml.attributes.filter(({ name }) => name !== 'name').map(({ value }) => value),
        ];
        const named = names.flatMap((name) =>
          ['sequence', 'template', 'endpoint'].flatMap((kind) => this.#named.get(`${kind} ${name}`) ?? []),
        );
        for (const each of named)
          if (!reached.has(each)) [each, ...each.descendants()].forEach((inner) => reached.add(inner));
      }
      this.#reaches.set(start, [...reached]);
    }
    return this.#reaches.get(start)!;
  }

  /** The `<property>` elements of that name that a run from here may come to. */
  propertiesFrom(start: Element, name: string): Element[] {
    return this.reach(start).filter((each) => each.name === 'property' && peek(each, 'name') === name);
  }

  /** The elements of that name in axis2.xml and broker.xml. */
  setting(name: string): Element[] {
    return this.#settings.flatMap((root) => root.descendants().filter((each) => each.name === name));
  }

  /** A transport in axis2.xml. */
  transport(kind: 'transportReceiver' | 'transportSender', name: string): Element | undefined {
    return this.setting(kind).find((each) => nameOf(each) === name);
  }
}
