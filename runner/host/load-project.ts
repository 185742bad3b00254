import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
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
  if (!stats.isDirectory() && !fileKindOf(path)) {
    throw new UsageError(
      `${basename(path)} is not a Millrace file. Name it millrace.yaml, or end it in .flow.yaml or .flowtest.yaml.`,
    );
  }
  const home = membershipOf(stats.isDirectory() ? join(path, 'any') : path, isProjectFolder);
  const isWholeFolder = home.id === home.folder;
  const folders = isWholeFolder || stats.isDirectory() ? foldersUnder(home.folder) : [home.folder];
  const paths = folders.flatMap(filesIn).filter(fileKindOf);
  const projectFolders = new Set(paths.filter((each) => fileKindOf(each) === 'project').map(dirname));
  const members = paths.map((each) => ({ path: each, ...membershipOf(each, (folder) => projectFolders.has(folder)) }));
  const wanted = stats.isDirectory() && !isWholeFolder ? members : members.filter(({ id }) => id === home.id);
  if (wanted.length === 0) throw new UsageError(`There is no millrace.yaml or *.flow.yaml in ${path}.`);

  const known = new Map(previous.map((file) => [file.path, file]));
  const projects = [...Map.groupBy(wanted, ({ id }) => id).values()].map((group) =>
    createProject(
      group[0]!.folder,
      group.flatMap((member) => readFile(member.path, known.get(member.path)) ?? []),
      environment,
    ),
  );
  if (environment !== undefined) requireEnvironment(environment, projects);
  return projects;
}

/** For commands that work on exactly one project. */
export function loadProject(path: string, options?: LoadOptions): Project {
  const projects = loadProjects(path, options);
  const [only] = projects;
  if (only && projects.length === 1) return only;
  const examples = projects.slice(0, 3).map((project) => (project.settings ? project.folder : project.files[0]?.path));
  throw new UsageError(
    `${path} holds ${projects.length} separate projects. Name one, such as ${examples.join(' or ')}, or add a millrace.yaml to make them one.`,
  );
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
