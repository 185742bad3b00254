import type { Estate } from '../enactor/estate.ts';
import type { Auth } from '../flow/auth.ts';
import { builtInConnectors, connectorTypes, type Connector, type ConnectorOverride } from '../flow/connector.ts';
import type { Environment, FileModel } from '../flow/files.ts';
import type { FlowTest } from '../flow/flow-test.ts';
import type { Flow } from '../flow/flow.ts';
import type { Entry } from '../flow/model.ts';
import type { Param } from '../flow/params.ts';
import { summaryOf } from '../flow/read.ts';
import type { Template } from '../flow/template.ts';
import type { SourceFile } from '../source/span.ts';
import { flowsIn, parseFile, testsIn, type ParsedFile } from './parsed-file.ts';

interface Constant extends Entry<Template> {
  readonly file: SourceFile;
}

/** A project's files as one model, in one environment. Of two things with one name, the first counts. */
export interface Project {
  readonly folder: string;
  /** millrace.yaml first, then by path. */
  readonly files: readonly ParsedFile[];
  readonly settings: FileModel<'project'> | undefined;
  readonly environment: string | undefined;
  readonly environments: ReadonlyMap<string, Environment>;
  /** Excluded flows too. */
  readonly flows: ReadonlyMap<string, Flow>;
  /** The built-in ones too, with the environment's overrides applied. */
  readonly connectors: ReadonlyMap<string, Connector>;
  readonly auth: ReadonlyMap<string, Auth>;
  readonly constants: ReadonlyMap<string, Constant>;
  readonly paramSets: ReadonlyMap<string, readonly Entry<Param>[]>;
  readonly tests: readonly FlowTest[];
  /** Its Enactor diagram, once `withEstate` has read it, and the files of that which are not there. */
  readonly estate?: Estate;
  readonly missingFiles?: readonly string[];
}

const builtIns = parseFile('project', {
  path: 'built-in connectors',
  text: JSON.stringify({
    connectors: Object.fromEntries(Object.entries(builtInConnectors).map(([name, type]) => [name, { type }])),
  }),
});

export function isBuiltIn(connector: Connector): boolean {
  return connector.$file === builtIns;
}

export function createProject(folder: string, unordered: readonly ParsedFile[], environment?: string): Project {
  const files = unordered.toSorted(
    (a, b) => Number(b.kind === 'project') - Number(a.kind === 'project') || (a.path < b.path ? -1 : 1),
  );
  const declaring = files.flatMap((file) => (file.kind !== 'test' && file.model ? [file.model] : []));
  const settings = files.find((file) => file.kind === 'project')?.model;
  const environments = byName([settings?.environments]);
  const chosen = environment === undefined ? undefined : environments.get(environment);

  const connectors = byName([...declaring.map((model) => model.connectors), builtIns.model?.connectors]);
  for (const { name, value } of chosen?.connectors ?? []) {
    const changed = overridden(connectors.get(name), value);
    if (changed) connectors.set(name, changed);
  }

  const constants = byName(
    declaring.map((model) => model.constants?.map((entry) => ({ ...entry, value: { ...entry, file: model.$file } }))),
  );
  if (chosen) for (const entry of chosen.constants ?? []) constants.set(entry.name, { ...entry, file: chosen.$file });

  let flows: Map<string, Flow> | undefined;
  return {
    folder,
    files,
    settings,
    environment,
    environments,
    // An edit makes a new project, and checking it does not need these.
    get flows() {
      return (flows ??= byName(files.map(flowsIn)));
    },
    connectors,
    auth: byName(declaring.map((model) => model.auth)),
    constants,
    paramSets: byName(declaring.map((model) => model.paramSets)),
    tests: files.flatMap(testsIn).map((entry) => entry.value),
  };
}

/** The project as it would be with other text in its files. One whose text is the same is not parsed again. */
export function rewritten(project: Project, textOf: (file: ParsedFile) => string): Project {
  const files = project.files.map((file) => {
    const text = textOf(file);
    return text === file.text ? file : parseFile(file.kind, { path: file.path, text });
  });
  return createProject(project.folder, files, project.environment);
}

/** A flow's own params, after those of the sets that it uses. */
export function paramsOf(flow: Flow, project: Pick<Project, 'paramSets'>): readonly Entry<Param>[] {
  const own = flow.params ?? [];
  if (!flow.use) return own;
  const all = [...flow.use.flatMap((set) => project.paramSets.get(set) ?? []), ...own];
  return [...new Map(all.map((entry) => [entry.name, entry])).values()];
}

function overridden(base: Connector | undefined, override: ConnectorOverride): Connector | undefined {
  const type = override.type ?? base?.type;
  if (!type) return undefined;
  const shape = connectorTypes[type];
  const kept = type === base?.type ? base : summaryOf(shape.fields).defaults;
  return { ...kept, ...override, $shape: shape } as Connector;
}

function byName<T>(maps: readonly (readonly Entry<T>[] | undefined)[]): Map<string, T> {
  const all = new Map<string, T>();
  for (const entries of maps) {
    for (const { name, value } of entries ?? []) if (!all.has(name)) all.set(name, value);
  }
  return all;
}
