import picomatch from 'picomatch';
import { isSame, mapFew, type Entry, type FileSystem, type Stat } from './file-system.ts';
import { FoundFile, inOrder, isMessage, type Folders } from './found.ts';
import { plainName, stampIn } from './names.ts';
import { keyOfNote, noteKey, notesFolder } from './notes.ts';

export const defaultMinAge = 2000;

export interface Scan {
  /** The files that are whole, in order. */
  readonly ready: FoundFile[];
  readonly notes: ReadonlySet<string>;
  /** When the first of the others will have been still for long enough. */
  readonly ripensAt: number;
}

export interface ScanSettings {
  readonly pattern?: string | undefined;
  readonly minAge: number;
  readonly isLocal: boolean;
}

/** Finds a folder's messages. Another program's file counts only once it has been seen to stay the same. */
export class Scanner {
  readonly #folders: Folders;
  readonly #folder: string;
  readonly #settings: ScanSettings;
  readonly #isWanted: (entry: Entry) => boolean;
  #watched = new Map<string, { readonly stat: Stat; readonly since: number }>();

  constructor(folders: Folders, folder: string, settings: ScanSettings) {
    this.#folders = folders;
    this.#folder = folder;
    this.#settings = settings;
    const matches = settings.pattern && picomatch(settings.pattern, { nocase: true });
    this.#isWanted = (entry) => isMessage(entry) && (!matches || matches(plainName(entry.name)));
  }

  /** With `onlyWatched`, it looks again at the files that were not whole, and at no new one. */
  async scan(files: FileSystem, onlyWatched = false): Promise<Scan> {
    const { entries, notes } = await this.#list(files, onlyWatched);
    const found = entries.map((entry) => new FoundFile(this.#folders, this.#folder, entry.name));
    const others = found.filter(({ stamp }) => stamp === undefined);
    await mapFew(others, async (file) => (file.stat = await files.stat(file.path)));

    const noted = new Set([...notes].map(keyOfNote));
    const ready = found.filter(({ stamp }) => stamp !== undefined);
    const watchedBefore = this.#watched;
    const now = Date.now();
    let ripensAt = Infinity;
    this.#watched = new Map();
    for (const file of others) {
      const { name, stat } = file;
      if (!stat) continue;
      const before = watchedBefore.get(name);
      const watched = before && isSame(stat, before.stat) ? before : { stat, since: now };
      const wholeAt = noted.size > 0 && noted.has(noteKey(name, stat.size)) ? now : this.#wholeAt(watched);
      if (wholeAt <= now) ready.push(file);
      else ripensAt = Math.min(ripensAt, wholeAt);
      this.#watched.set(name, watched);
    }
    return { ready: ready.sort(inOrder), notes, ripensAt };
  }

  /** A file's time alone proves nothing: copying tools keep the original's, and a server's clock may be wrong. */
  #wholeAt({ stat, since }: { stat: Stat; since: number }): number {
    const { minAge, isLocal } = this.#settings;
    const byItsTime = Math.max(stat.modified + minAge, since + defaultMinAge);
    return Math.min(since + minAge, isLocal ? byItsTime : Infinity);
  }

  /**
   * A listing that is made while files arrive may show one and miss an earlier one. A second listing has all that
   * came before the latest of the first.
   */
  async #list(files: FileSystem, onlyWatched: boolean): Promise<{ entries: Entry[]; notes: Set<string> }> {
    const folder = this.#folder;
    const isNew = (entry: Entry) =>
      !this.#folders.held.has(`${folder}/${entry.name}`) &&
      (!onlyWatched || this.#watched.has(entry.name)) &&
      this.#isWanted(entry);
    const first = new Set((await files.list(folder)).filter(isNew).map(({ name }) => name));
    if (first.size === 0) return { entries: [], notes: new Set() };
    let latest = 0;
    for (const name of first) latest = Math.max(latest, stampIn(name) ?? 0);
    const second = await files.list(folder);
    const entries = second.filter(
      (entry) => first.has(entry.name) || ((stampIn(entry.name) ?? Infinity) <= latest && isNew(entry)),
    );
    // A note is written before its file, so it must be listed after.
    const notes = await files.list(notesFolder(folder));
    return { entries, notes: new Set(notes.map(({ name }) => name)) };
  }
}
