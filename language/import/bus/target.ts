import { listed } from '../../rules/nearest.ts';
import { Draft } from '../draft.ts';
import { Names } from '../names.ts';
import type { Imported } from '../result.ts';
import type { Element } from './element.ts';
import type { Step } from './prune.ts';
import { guardedXml } from './secrets.ts';
import type { Sources } from './sources.ts';
import { Systems } from './systems.ts';

export interface Leniency {
  /** Elements and attributes that mean nothing here. */
  readonly silent: RegExp;
  /** Elements that only tune the original, so that a note is enough. */
  readonly tuning: RegExp;
}

/** The project that a Mule or Synapse configuration becomes. */
export class Target {
  readonly draft = new Draft();
  readonly systems = new Systems(this.draft);
  readonly flowNames = new Names();
  /** Constants, variables and step ids. One set for the project keeps them apart in every flow. */
  readonly names = new Names(['index']);
  readonly sources: Sources;
  /** How many elements have been translated. */
  work = 0;
  readonly #leniency: Leniency;
  readonly #variables = new Map<string, string | undefined>();

  constructor(sources: Sources, leniency: Leniency) {
    this.sources = sources;
    this.#leniency = leniency;
    for (const { place, text } of sources.remarks) this.draft.note(place, text);
    for (const slot of ['payload', 'body']) this.shadow(slot);
  }

  variable(original: string): string {
    const name = this.names.for(`variable ${original}`, original);
    this.#variables.set(name, undefined);
    return name;
  }

  /** The variable that shadows a slot of the message. */
  shadow(slot: string): string {
    const name = this.names.for(`slot ${slot}`, slot);
    this.#variables.set(name, slot);
    return name;
  }

  /** The variable for a `{name}` in a path. */
  capture(original: string): string {
    const name = this.names.for(`capture ${original}`, original, 'part');
    this.#variables.set(name, undefined);
    return name;
  }

  slotOf(variable: string): string | undefined {
    return this.#variables.get(variable);
  }

  isVariable(name: string): boolean {
    return this.#variables.has(name);
  }

  note(element: Element, text: string): string {
    return this.draft.note(element.place, text);
  }

  notImported(element: Element, cause = ''): Step {
    const what = `<${element.settle().xml.name}>${cause && ` with ${cause}`}`;
    return this.draft.notImported(element.place, what, guardedXml(this.draft, element.original)) as Step;
  }

  /** Accounts for all in an element that has not been read. */
  leftovers(element: Element): { notImported: Step[]; remark: string | undefined } {
    const { silent, tuning } = this.#leniency;
    const unread = element
      .settle()
      .unread()
      .filter((each) => !silent.test(each.attribute ?? each.element.name));
    const isMinor = (each: (typeof unread)[number]) => each.attribute !== undefined || tuning.test(each.element.name);
    const minor = unread.filter(isMinor).map((each) => each.attribute ?? `<${each.element.xml.name}>`);
    return {
      notImported: unread.filter((each) => !isMinor(each)).map((each) => this.notImported(each.element)),
      remark:
        minor.length > 0
          ? this.note(element, `Left out of <${element.xml.name}>: ${listed([...new Set(minor)], 'and')}.`)
          : undefined,
    };
  }

  /** Ends the import. `globals` are the elements that stand beside the flows; what is left of them is noted. */
  finish(projectName: string, product: string, globals: readonly Element[]): Imported {
    const remarks = globals.flatMap((element) => {
      const unread = element
        .leftover()
        .filter((each) => !this.#leniency.silent.test(each.attribute ?? each.element.name));
      const names = new Set(unread.map((each) => each.attribute ?? `<${each.element.xml.name}>`));
      if (names.size === 0) return [];
      const isWhole = unread[0]!.element === element && !unread[0]!.attribute;
      const text = isWhole
        ? `Left out: <${element.xml.name}>.`
        : `Left out of <${element.xml.name}>: ${listed([...names], 'and')}.`;
      return [`${element.place}: ${this.note(element, text)}`];
    });
    const files = listed([...new Set(this.sources.roots.map(({ file }) => file.name))], 'and');
    return this.draft.finish(projectName, [`Imported from ${product}: ${files}.`, ...remarks].join('\n'));
  }
}
