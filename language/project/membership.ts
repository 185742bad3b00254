import type { FileKind } from '../flow/files.ts';

// Paths here are paths or URIs, with either kind of slash. Nothing touches the file system.

const projectFile = /(?:^|[\\/])millrace\.ya?ml$/i;
const flowOrTestFile = /\.flow(test)?\.ya?ml$/i;

export function fileKindOf(path: string): FileKind | undefined {
  if (projectFile.test(path)) return 'project';
  const match = flowOrTestFile.exec(path);
  if (!match) return undefined;
  return match[1] ? 'test' : 'flow';
}

/** Folders that are never searched for a project's files: hidden ones and installed packages. */
export function isIgnoredFolder(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'), 0));
}

export interface Membership {
  /** The same for all files of one project: its folder, or a lone flow file's path without the ending. */
  readonly id: string;
  readonly folder: string;
}

/** The project that a file belongs to, given which folders hold a millrace.yaml. */
export function membershipOf(path: string, isProjectFolder: (folder: string) => boolean): Membership {
  for (let folder = folderOf(path); ; folder = folderOf(folder)) {
    if (isProjectFolder(folder)) return { id: folder, folder };
    if (folder === '') return { id: `${path.replace(flowOrTestFile, '')}.*`, folder: folderOf(path) };
  }
}
