import { isSecretName } from '../../flow/secret-name.ts';
import { interpolated, template, textTerm, wholeNumber, type Parts, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { FlowBuilder, type Slots } from '../bus/flow.ts';
import type { Sources } from '../bus/sources.ts';
import { Target } from '../bus/target.ts';
import { environmentNameFrom } from '../names.ts';
import { literal } from '../yaml.ts';

export const placeholder = /\$\{([^{}:]+)(?::([^{}]*))?\}/g;

/** An element's module and name, such as `jms:connector`, whatever its prefix. The core module is left out. */
export function kindOf({ xml, name }: Element): string {
  const module = xml.namespace ? xml.namespace.replace(/\/[\d.]+$/, '').split('/').at(-1)! : xml.name.slice(0, -name.length - 1);
  return module === 'core' || module === '' ? name : `${module.replace(/^(http|amqp)s$/, '$1')}:${name}`;
}

/** Studio's name for an element. */
export function titleOf({ xml }: Element): string | undefined {
  return xml.attributes.find(({ name }) => name.endsWith(':name'))?.value;
}

/** What a called flow takes and gives. */
export interface Callee {
  readonly name: string;
  readonly params: readonly string[];
  /** The field of its response for each slot that it changes. */
  readonly slots: Slots;
  readonly variables: readonly string[];
}

/** A Mule application: its named elements and its properties. */
export class App extends Target {
  readonly globals: readonly Element[];
  /** Undefined while it is being translated. */
  readonly callees = new Map<Element, Callee | undefined>();
  readonly #named = new Map<string, Element>();
  readonly #properties: Map<string, string>;
  #variableNames: Set<string> | undefined;

  constructor(sources: Sources) {
    super(sources, {
      silent: /^(?:name|id|version|encoding|validateConnections|specification|persistentDelivery|lazy-init|enableNotifications|logException|reasonPhrase|property-placeholder|import|metadata)$/,
      tuning: /^reconnect|threading-profile$|^(?:queue|pooling)-profile$|^raml-api-configuration$|^error-response-builder$/,
    });
    const flattened = (element: Element): Element[] => (element.name === 'beans' ? element.parts.flatMap(flattened) : [element]);
    this.globals = sources.roots.flatMap((root) => root.parts.flatMap(flattened));
    this.#properties = new Map(sources.properties);
    for (const element of this.globals) {
      const name = element.xml.attributes.find((each) => each.name === 'id' || each.name === 'name')?.value;
      if (name === undefined) continue;
      if (element.name === 'global-property') this.#properties.set(name, this.#properties.get(name) ?? element.settle().get('value') ?? '');
      else if (!this.#named.has(name)) this.#named.set(name, element);
    }
  }

  setsVariable(name: string): boolean {
    this.#variableNames ??= new Set(
      this.globals.flatMap((each) => each.descendants()).flatMap(({ xml }) => xml.attributes.filter((each) => /[vV]ariableName$/.test(each.name)).map(({ value }) => value)),
    );
    return name === 'counter' || this.#variableNames.has(name);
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
    if (text && number === undefined) this.note(element!, `${attribute} is ${text}, which is not a known number, so the default is used.`);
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
    if (isSecretName(key) || /:\/\/[^/]*:[^/]*@|password=/i.test(resolved)) return { code: this.draft.secret(key, value) };
    const name = this.names.for(`constant ${key}`, key, 'setting');
    if (!Object.hasOwn(this.draft.constants, name)) {
      const variable = environmentNameFrom(key);
      if (value === undefined)
        this.note(at, `No .properties file gives ${key}, so it is read from ${variable}${fallback ? `, or else is ${fallback}` : ''}.`);
      const unknown = () => (fallback ? `env.${variable} ?? ${wholeNumber(fallback) ?? textTerm(fallback).code}` : this.draft.secret(key));
      this.draft.constants[name] = value === undefined ? `\${${unknown()}}` : /^[1-9]\d{0,8}$/.test(value) ? Number(value) : literal(value);
    }
    return { code: name };
  }
}

export class MuleFlow extends FlowBuilder {
  readonly app: App;
  /** The flows and processors that are being copied into this one, to find a circle. */
  readonly within: Element[] = [];
  /** What holds the failure, inside an exception strategy. */
  failure: string | undefined;
  /** Whether a transaction is sure to be open. */
  isTransacted = false;

  constructor(app: App, first?: Slots) {
    super(app, first);
    this.app = app;
  }
}
