import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import {
  diagramOf,
  enactorFilesOf,
  loneProject,
  sourcesOf,
  withEstate,
  type ReadFile,
} from '../../language/enactor/project-estate.ts';
import { isDiagram } from '../../language/enactor/read.ts';
import { enactorKindOf, isXmlPath } from '../../language/enactor/recognise.ts';
import { fileKindOf, membershipOf } from '../../language/project/membership.ts';
import { parseFile, type ParsedFile } from '../../language/project/parsed-file.ts';
import { createProject, type Project } from '../../language/project/project.ts';
import { filesIn, foldersUnder } from './folders.ts';
import { UsageError } from './usage-error.ts';

export interface LoadOptions {
  readonly environment?: string | undefined;
  /** Files read earlier. One whose text has not changed is not parsed or checked again. */
  readonly previous?: readonly ParsedFile[];
}

/** The project that a path is in. A folder that is in none gives each project and lone flow file under it. */
export function loadProjects(given: string, { environment, previous = [] }: LoadOptions = {}): Project[] {
  const path = resolve(given);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is no file or folder ${given}.`);
  if (!stats.isDirectory() && isXmlPath(path)) return [diagramProject(path, { environment, previous })];
  if (!stats.isDirectory() && !fileKindOf(path)) {
    throw new UsageError(
      `${basename(path)} is not a Millrace file. Name it millrace.yaml, or end it in .flow.yaml or .flowtest.yaml.`,
    );
  }
  const home = membershipOf(stats.isDirectory() ? join(path, 'any') : path, isProjectFolder);
  const isWholeFolder = home.id === home.folder;
  const folders = isWholeFolder || stats.isDirectory() ? foldersUnder(home.folder) : [home.folder];
  const found = folders.flatMap(filesIn);
  const paths = found.filter(fileKindOf);
  const projectFolders = new Set(paths.filter((each) => fileKindOf(each) === 'project').map(dirname));
  const memberOf = (each: string) => ({ path: each, ...membershipOf(each, (folder) => projectFolders.has(folder)) });
  const members = paths.map(memberOf);
  const wanted = stats.isDirectory() && !isWholeFolder ? members : members.filter(({ id }) => id === home.id);

  const known = new Map(previous.map((file) => [file.path, file]));
  const projects = [...Map.groupBy(wanted, ({ id }) => id).values()]
    .map((group) =>
      createProject(
        group[0]!.folder,
        group.flatMap((member) => readFile(member.path, known.get(member.path)) ?? []),
        environment,
      ),
    )
    .map((project) => withEstate(project, readerIn(project.folder)));
  if (stats.isDirectory() && !isWholeFolder) {
    const named = new Set(projects.flatMap(enactorFilesOf).map((file) => file.path));
    const loose = found
      .filter(isXmlPath)
      .map(memberOf)
      .filter((each) => each.id !== each.folder && !named.has(each.path));
    projects.push(...loose.flatMap((each) => loneDiagram(each.path) ?? []));
  }
  if (projects.length === 0)
    throw new UsageError(`There is no millrace.yaml, *.flow.yaml or Enactor diagram in ${path}.`);
  if (environment !== undefined) requireEnvironment(environment, projects);
  return projects;
}

/** For commands that work on exactly one project. */
export function loadProject(path: string, options?: LoadOptions): Project {
  const projects = loadProjects(path, options);
  const [only] = projects;
  if (only && projects.length === 1) return only;
  const examples = projects
    .slice(0, 3)
    .map((project) => (project.settings ? project.folder : sourcesOf(project)[0]?.path));
  throw new UsageError(
    `${path} holds ${projects.length} separate projects. Name one, such as ${examples.join(' or ')}, or add a millrace.yaml to make them one.`,
  );
}

/** The device types of a project's diagram. `wanted` must be one of them. */
export function requireDevice({ estate }: Project, wanted: string | undefined): readonly string[] {
  if (!estate) throw new UsageError('Only an Enactor diagram has devices. Name one under "enactor" in millrace.yaml.');
  if (wanted === undefined || estate.devices.includes(wanted)) return estate.devices;
  throw new UsageError(`The diagram has no device type ${wanted}. It has ${estate.devices.join(', ')}.`);
}

/** The project that names an XML file, or else the diagram by itself. */
function diagramProject(path: string, options: LoadOptions): Project {
  const { id, folder } = membershipOf(path, isProjectFolder);
  const around = id === folder ? loadProject(folder, options) : undefined;
  const project = around && enactorFilesOf(around).some((file) => file.path === path) ? around : loneDiagram(path);
  if (!project)
    throw new UsageError(
      `${basename(path)} is not an Enactor connection diagram: it has no item, such as a queue, in Enactor's core namespace, or it is not in UTF-8.`,
    );
  if (options.environment !== undefined) requireEnvironment(options.environment, [project]);
  return project;
}

function loneDiagram(path: string): Project | undefined {
  const source = { path, text: readText(path) };
  const isOne = enactorKindOf(source.text) === 'diagram' && isDiagram(diagramOf(source));
  return isOne ? loneProject(source, readerIn(dirname(path))) : undefined;
}

export function readerIn(folder: string): ReadFile {
  return (relative) => {
    const path = resolve(folder, relative.replaceAll('\\', '/'));
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? { path, text: readText(path) } : undefined;
  };
}

function isProjectFolder(folder: string): boolean {
  return ['millrace.yaml', 'millrace.yml'].some((name) =>
    statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.isFile(),
  );
}

function readFile(path: string, previous: ParsedFile | undefined): ParsedFile | undefined {
  const kind = fileKindOf(path);
  const text = readText(path);
  return previous?.text === text ? previous : kind && parseFile(kind, { path, text });
}

/** A text file's content, without any byte-order mark. */
export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

function requireEnvironment(name: string, projects: readonly Project[]): void {
  const names = [...new Set(projects.flatMap((project) => [...project.environments.keys()]))];
  // With a faulty millrace.yaml, its diagnostics say more.
  if (names.includes(name) || projects.some((project) => project.files[0]?.document.problems.length)) return;
  const way = names.length > 0 ? `Use ${names.join(' or ')}.` : 'Declare it under "environments" in millrace.yaml.';
  throw new UsageError(`There is no environment named ${name}. ${way}`);
}
