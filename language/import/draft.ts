import { envLine } from '../source/env-line.ts';
import { environmentNameFrom, fileNameFrom } from './names.ts';
import type { Imported, Remark } from './result.ts';
import { comment, unlessEmpty, yamlFile, type Yaml, type YamlFields } from './yaml.ts';

type Section = Record<string, Yaml>;

/** A project under way. An importer fills it in, and `finish` writes its files. */
export class Draft {
  // The sections of millrace.yaml.
  readonly connectors: Section = {};
  readonly auth: Section = {};
  readonly constants: Section = {};
  readonly paramSets: Section = {};
  readonly #environments = new Map<string, { about: string; connectors: Section }>();
  readonly #flowFiles = new Map<string, Section>();
  readonly #variables = new Map<string, string>();
  readonly #notImported = new Map<string, Remark>();
  readonly #notes = new Map<string, Remark>();

  /** Adds a flow to the flow file that is named after `group`. */
  addFlow(group: string, name: string, flow: YamlFields): void {
    const file = `${fileNameFrom(group, 'main')}.flow.yaml`;
    if (!this.#flowFiles.has(file)) this.#flowFiles.set(file, {});
    this.#flowFiles.get(file)![name] = flow;
  }

  /** The connectors that an environment overrides, to be filled in. */
  environment(name: string, about: string): Section {
    if (!this.#environments.has(name)) this.#environments.set(name, { about, connectors: {} });
    return this.#environments.get(name)!.connectors;
  }

  /** Keeps a value in `.env`, and gives the expression that reads it: `env.NAME`. An empty one is the user's to fill in. */
  secret(name: string, value = ''): string {
    const base = environmentNameFrom(name);
    let variable = base;
    for (let count = 2; (this.#variables.get(variable) ?? value) !== value; count++) variable = `${base}_${count}`;
    this.#variables.set(variable, value);
    return `env.${variable}`;
  }

  /** The step that stands for something with no counterpart. `what` names it in a few words. */
  notImported(place: string, what: string, original: string): YamlFields {
    this.#notImported.set(`${place} ${what}`, { place, text: what });
    return { description: `${what}, from ${place}`, notImported: original };
  }

  /** Lists a difference from the original in the summary, and gives the text back for a comment. */
  note(place: string, text: string): string {
    this.#notes.set(`${place} ${text}`, { place, text });
    return text;
  }

  finish(projectName: string, about: string): Imported {
    const environments = [...this.#environments].map(([name, each]) => [
      name,
      { [comment]: each.about, connectors: unlessEmpty(each.connectors) },
    ]);
    const project = {
      [comment]: about,
      name: projectName,
      connectors: unlessEmpty(this.connectors),
      auth: unlessEmpty(this.auth),
      constants: unlessEmpty(this.constants),
      paramSets: unlessEmpty(this.paramSets),
      environments: unlessEmpty(Object.fromEntries(environments)),
    };
    const files = new Map([['millrace.yaml', yamlFile(project)]]);
    for (const [file, flows] of this.#flowFiles) files.set(file, yamlFile({ flows }));
    const lines = [...this.#variables].map(([name, value]) => this.#envLine(name, value));
    if (lines.length > 0) files.set('.env', lines.join(''));
    return {
      files,
      flows: [...this.#flowFiles.values()].reduce((count, flows) => count + Object.keys(flows).length, 0),
      notImported: [...this.#notImported.values()],
      notes: [...this.#notes.values()],
      variables: [...this.#variables.keys()],
      environments: [...this.#environments.keys()],
    };
  }

  #envLine(name: string, value: string): string {
    const line = envLine(name, value);
    if (line === undefined)
      this.note('.env', `A .env file cannot hold the quotes in ${name}. Set it in the environment.`);
    return line ?? `${name}=\n`;
  }
}
