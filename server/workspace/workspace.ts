import { enactorFilesOf, withEstate } from '../../language/enactor/project-estate.ts';
import { folderOf, isIgnoredFolder, membershipOf, type Membership } from '../../language/project/membership.ts';
import type { ParsedFile } from '../../language/project/parsed-file.ts';
import { createProject, type Project } from '../../language/project/project.ts';
import { XmlFiles } from '../enactor/xml-files.ts';
import { canonical, isFile, isSource, readText, sourcesUnder } from './disk.ts';
import { Document, type Opened } from './document.ts';

/** All that a feature needs to know of one file. */
export interface FileContext {
  readonly document: Document;
  readonly file: ParsedFile;
  readonly project: Project;
}

interface Group {
  readonly folder: string;
  readonly paths: string[];
  project: Project | undefined;
}

const markersOf = (folder: string) => [`${folder}/millrace.yaml`, `${folder}/millrace.yml`];
const loneEndings = ['flow.yaml', 'flow.yml', 'flowtest.yaml', 'flowtest.yml'];

/**
 * Every project in the workspace folders, and those of open files elsewhere. Unsaved text stands over the disk's.
 * Nothing is parsed until it is asked for, and a `Project` keeps its identity until something in it changes.
 */
export class Workspace {
  readonly #documents = new Map<string, Document>();
  readonly #listeners: ((path: string | undefined) => void)[] = [];
  readonly #xml = new XmlFiles((path) => this.#documents.get(path));
  #folders: readonly string[] = [];
  #environment: string | undefined;
  /** By the path of each file. Worked out again when a file comes or goes. */
  #groups: Map<string, Group> | undefined;
  #latest: string | undefined;

  /** Any file that is open or followed, whatever its language. */
  document(uri: string): Document | undefined {
    return this.#documents.get(uri) ?? this.#documents.get(canonical(uri)) ?? this.#xml.closed(canonical(uri));
  }

  contextOf(uri: string): FileContext | undefined {
    const document = this.document(uri);
    const group = document && this.#grouped().get(document.path);
    return group && document.parsed && { document, file: document.parsed, project: this.#projectOf(group) };
  }

  /** The one that was edited last comes first. */
  *projects(): Generator<Project> {
    const groups = this.#grouped();
    const named = new Set<string>();
    for (const group of new Set([groups.get(this.#latest ?? ''), ...groups.values()])) {
      const project = group && this.#projectOf(group);
      if (!project?.files.length) continue;
      for (const { path } of enactorFilesOf(project)) named.add(path);
      yield project;
    }
    for (const document of this.#documents.values()) {
      const lone = document.isOpen && !named.has(document.path) && this.#xml.loneProjectOf(document);
      if (lone) yield lone;
    }
  }

  /** Called at once on each change, with the file's path unless it is to the whole workspace. Put off any real work. */
  onDidChange(listener: (path: string | undefined) => void): void {
    this.#listeners.push(listener);
  }

  get folders(): readonly string[] {
    return this.#folders;
  }

  setFolders(uris: readonly string[]): void {
    const known = this.#folders;
    this.#folders = uris.map(canonical);
    for (const folder of this.#folders.filter((each) => !known.includes(each))) {
      this.#read(sourcesUnder(membershipOf(`${folder}/*`, isMarkedOnDisk).folder));
    }
    this.#groups = undefined;
    this.#changed(undefined);
  }

  /** It applies to the projects that declare it. */
  setEnvironment(name: string | undefined): void {
    this.#environment = name;
    this.#groups = undefined;
    this.#changed(undefined);
  }

  /** Takes the text of a file that was opened or edited. */
  edit(opened: Opened, text: string): void {
    const path = canonical(opened.uri);
    const previous = this.#documents.get(path);
    if (!previous?.isOpen && isSource(path) && !this.#isInFolders(path)) this.#read(companionsOf(path));
    this.#latest = path;
    this.#set(path, new Document(path, text, opened, previous));
  }

  close(uri: string): void {
    const path = canonical(uri);
    const text = isSource(path) ? readText(path) : undefined;
    if (!this.#isInFolders(path)) this.#groups = undefined;
    this.#set(path, text === undefined ? undefined : new Document(path, text, undefined, this.#documents.get(path)));
  }

  /** Reads again a file, or a whole folder, that was created, changed or deleted on disk. */
  refresh(uri: string): void {
    const path = canonical(uri);
    if (this.#forgetXml(path)) this.#changed(path);
    if (!this.#isInFolders(path) && !this.#documents.has(path)) return;
    if (isSource(path)) return this.#read([path]);
    const known = [...this.#documents.keys()].filter((each) => each.startsWith(`${path}/`));
    this.#read(new Set([...known, ...(this.#isInFolders(`${path}/*`) ? sourcesUnder(path) : [])]));
  }

  #read(paths: Iterable<string>): void {
    for (const path of paths) {
      const previous = this.#documents.get(path);
      if (previous?.isOpen) continue;
      const text = readText(path);
      if (text !== previous?.text) this.#set(path, text === undefined ? undefined : new Document(path, text));
    }
  }

  #set(path: string, document: Document | undefined): void {
    const group = this.#groups?.get(path);
    if (group && document) group.project = undefined;
    else if (!document || !this.#documents.has(path)) this.#groups = undefined;
    if (document) this.#documents.set(path, document);
    else this.#documents.delete(path);
    this.#forgetXml(path);
    this.#changed(path);
  }

  /** Says whether a diagram was using the file, or one in the folder. */
  #forgetXml(path: string): boolean {
    if (!this.#xml.forget(path)) return false;
    for (const group of this.#groups?.values() ?? []) if (group.project?.settings?.enactor) group.project = undefined;
    return true;
  }

  #changed(path: string | undefined): void {
    for (const listener of this.#listeners) listener(path);
  }

  #isInFolders(path: string): boolean {
    return this.#folders.some((folder) => isFoundIn(folder, path));
  }

  #grouped(): Map<string, Group> {
    if (this.#groups) return this.#groups;
    const isMarked = (folder: string) => markersOf(folder).some((marker) => this.#documents.has(marker));
    const members = [...this.#documents.values()].map((document) => ({
      document,
      ...placeOf(document.path, isMarked),
    }));
    this.#groups = new Map();
    for (const all of Map.groupBy(members, ({ id }) => id).values()) {
      const paths = all.map(({ document }) => document.path);
      const isWanted = all.some(({ document }) => document.isOpen || this.#isInFolders(document.path));
      const group = { folder: all[0]!.folder, paths, project: undefined };
      for (const path of paths) {
        if (isWanted) this.#groups.set(path, group);
        else this.#documents.delete(path);
      }
    }
    return this.#groups;
  }

  #projectOf(group: Group): Project {
    if (group.project) return group.project;
    const files = group.paths.map((path) => this.#documents.get(path)?.parsed).filter((file) => file !== undefined);
    const declared = files.find((file) => file.kind === 'project')?.model?.environments;
    const environment = declared?.find(({ name }) => name === this.#environment)?.name;
    return (group.project = withEstate(
      createProject(group.folder, files, environment),
      this.#xml.readerIn(group.folder),
    ));
  }
}

function isMarkedOnDisk(folder: string): boolean {
  return markersOf(folder).some(isFile);
}

function isFoundIn(folder: string, path: string): boolean {
  return path.startsWith(`${folder}/`) && !folderOf(path).slice(folder.length).split('/').some(isIgnoredFolder);
}

/** A file in a folder that its project does not search stands alone. */
function placeOf(path: string, isMarked: (folder: string) => boolean): Membership {
  return membershipOf(path, (folder) => isMarked(folder) && isFoundIn(folder, path));
}

/** The files on disk that make one project with a file outside the workspace folders. */
function companionsOf(path: string): string[] {
  const { id, folder } = placeOf(path, isMarkedOnDisk);
  return id === folder ? sourcesUnder(folder) : loneEndings.map((ending) => id.replace(/\*$/, ending));
}
