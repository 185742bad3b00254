import { statSync, watch, type FSWatcher } from 'node:fs';
import { basename, join } from 'node:path';
import { enactorFilesOf } from '../../language/enactor/project-estate.ts';
import { fileKindOf } from '../../language/project/membership.ts';
import type { Project } from '../../language/project/project.ts';
import { foldersUnder } from './folders.ts';

// An editor's save is often several writes and a rename.
const settleTime = 25;

const settingsFiles = new Set(['.env', 'appSettings.yml', 'appSettings.yaml', 'enactor.xml']);

/**
 * Calls back after each burst of changes to the files that a running project is made of. Gives a function that stops.
 * Each folder has its own watcher, since a recursive one would also follow the data folder and node_modules.
 */
export function watchProject(root: string, changed: () => void, latest?: () => Project): () => void {
  const watchers = new Map<string, FSWatcher>();
  let timer: NodeJS.Timeout | undefined;

  function watchFolders(): boolean {
    const folders = new Set(foldersUnder(root));
    const gone = [...watchers.keys()].filter((folder) => !folders.has(folder));
    const added = [...folders].filter((folder) => !watchers.has(folder));
    for (const folder of gone) {
      watchers.get(folder)?.close();
      watchers.delete(folder);
    }
    for (const folder of added) {
      // Windows reports the removal of a watched folder as an error, and its parent's watcher reports it as a change.
      watchers.set(
        folder,
        watch(folder, (event, name) => noticed(event, join(folder, name ?? ''))).on('error', () => undefined),
      );
    }
    return gone.length + added.length > 0;
  }

  function noticed(event: string, path: string): void {
    const kind = fileKindOf(path);
    const isDiagram = latest !== undefined && enactorFilesOf(latest()).some((file) => file.path === path);
    const isPart = isDiagram || (kind !== undefined && kind !== 'test') || settingsFiles.has(basename(path));
    if (!isPart && !(event === 'rename' && (watchers.has(path) || isFolder(path)) && watchFolders())) return;
    clearTimeout(timer);
    timer = setTimeout(changed, settleTime);
  }

  watchFolders();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
  };
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
