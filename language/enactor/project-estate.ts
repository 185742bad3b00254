import type { Connector } from '../flow/connector.ts';
import { isWritten } from '../flow/model.ts';
import { folderOf } from '../project/membership.ts';
import { createProject, type Project } from '../project/project.ts';
import type { SourceFile } from '../source/span.ts';
import { fieldOf, type Diagram, type EnactorFile, type Item, type PropertiesFile } from './diagram.ts';
import { createEstate, type Estate } from './estate.ts';
import { isServiceProvider } from './links.ts';
import { readDiagram, readProperties } from './read.ts';

/** Reads a file by its path from the project's folder. It gives the very same object while the text is the same. */
export type ReadFile = (path: string) => SourceFile | undefined;

/** The connector that keeps the simulated queues that are on no device. */
export const sharedPlace = 'shared';

const diagrams = new WeakMap<SourceFile, Diagram>();
const propertyFiles = new WeakMap<SourceFile, PropertiesFile>();
const estates = new WeakMap<Diagram, Estate>();

function once<T>(known: WeakMap<SourceFile, T>, read: (source: SourceFile) => T, source: SourceFile): T {
  if (!known.has(source)) known.set(source, read(source));
  return known.get(source)!;
}

export function diagramOf(source: SourceFile): Diagram {
  return once(diagrams, readDiagram, source);
}

export function propertiesOf(source: SourceFile): PropertiesFile {
  return once(propertyFiles, readProperties, source);
}

/** The project with the diagram that its millrace.yaml names, if any. */
export function withEstate(project: Project, read: ReadFile): Project {
  const settings = project.settings?.enactor;
  if (!settings) return project;
  const { diagram, extensions = [], properties } = settings;
  const sources = new Map([...extensions, diagram].map((path) => [path, read(path)]));
  const propertySource = read(properties ?? `${folderOf(diagram) || '.'}/enactor.xml`);
  const missingFiles = [...sources].flatMap(([path, source]) => (source ? [] : path));
  if (properties !== undefined && !propertySource) missingFiles.push(properties);
  const found = [...sources.values()].filter((source) => source !== undefined);
  return { ...(sources.get(diagram) ? joined(project, found, propertySource) : project), missingFiles };
}

/** A diagram that no project names is one by itself. */
export function loneProject(diagram: SourceFile, read: ReadFile): Project {
  return joined(createProject(folderOf(diagram.path), []), [diagram], read('enactor.xml'));
}

export function enactorFilesOf({ estate }: Pick<Project, 'estate'>): EnactorFile[] {
  return estate ? [...estate.diagrams, ...(estate.properties ? [estate.properties] : [])] : [];
}

/** The names of the connectors that keep a diagram's simulated queues. */
export function placesOf({ estate }: Pick<Project, 'estate'>): string[] {
  return estate ? [...estate.devices, sharedPlace] : [];
}

/** Every file that can have a diagnostic. */
export function sourcesOf(project: Project): SourceFile[] {
  return [...project.files, ...enactorFilesOf(project)];
}

function joined(project: Project, sources: readonly SourceFile[], propertySource: SourceFile | undefined): Project {
  const estate = estateOf(sources.map(diagramOf), propertySource && propertiesOf(propertySource));
  return { ...project, estate, connectors: connectorsWith(project, estate) };
}

function estateOf(all: readonly Diagram[], properties: PropertiesFile | undefined): Estate {
  const known = estates.get(all[0]!);
  const isSame =
    known?.properties === properties &&
    known?.diagrams.length === all.length &&
    known.diagrams.every((each, index) => each === all[index]);
  const estate = isSame ? known : createEstate(all, properties);
  estates.set(all[0]!, estate);
  return estate;
}

const [embedded] = createProject('', [])
  .connectors.values()
  .filter(({ type }) => type === 'embedded');

/** Each device type has embedded queues under its own name, unless the project declares a connector of that name. */
function connectorsWith({ connectors: declared, settings }: Project, estate: Estate): Map<string, Connector> {
  const connectors = new Map(declared);
  for (const place of placesOf({ estate })) if (!connectors.has(place)) connectors.set(place, embedded!);
  for (const { name: id, value: name } of settings?.enactor?.providers ?? []) {
    const [connector, provider] = [connectors.get(name), estate.byId.PROVIDER.get(id)];
    const account = provider && !isServiceProvider(provider) ? accountOf({ settings }, [provider]) : undefined;
    if (connector && account) connectors.set(name, withAccount(connector, account));
  }
  return connectors;
}

/** A mapped queue connector takes from the provider's account what it leaves out itself. */
function withAccount(connector: Connector, account: NonNullable<ReturnType<typeof accountOf>>): Connector {
  const fields = (['url', 'username', 'password'] as const).filter(
    (field) =>
      account[field] !== undefined &&
      field in connector.$shape.fields &&
      !isWritten(connector, field) &&
      Reflect.get(connector, field) === connector.$shape.fields[field]?.default,
  );
  return { ...connector, ...Object.fromEntries(fields.map((field) => [field, account[field]])) };
}

/** The account that the first of these items to name one names. */
export function accountOf({ settings }: Pick<Project, 'settings'>, items: readonly Item[]) {
  const id = items.map((item) => fieldOf(item, 'accountCredentialsId')).find(Boolean)?.value;
  return settings?.enactor?.credentials?.find(({ name }) => name === id)?.value;
}
