import type { Delivery, Message } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import { isSame, type Entry, type FileSystem, type Stat } from './file-system.ts';
import { isByProduct, isHidden, nameBeside, nextStamp, plainName, stampIn } from './names.ts';
import { noteName, notesFolder, propertiesByName, readNote, sentAtOf } from './notes.ts';

/** What the parts of one connector share. */
export interface Folders {
  files(): Promise<FileSystem>;
  /** The paths of the files that have been handed out and are not settled. */
  readonly held: Set<string>;
  readonly maxBodySize: number;
}

export const isMessage = ({ name, isFolder }: Entry) => !isFolder && !isHidden(name) && !isByProduct(name);

/** Oldest first, and then by name. */
export function inOrder(a: FoundFile, b: FoundFile): number {
  return a.order - b.order || (a.name < b.name ? -1 : 1);
}

/** A file in a queue's folder. It stays where it is until it is acknowledged. */
export class FoundFile {
  readonly name: string;
  readonly path: string;
  readonly stamp: number | undefined;
  stat: Stat | undefined;
  /** Delivery has stored it elsewhere, to run again or as a dead letter. */
  isSentOn = false;
  /** Someone else removed or changed it before it could be read. */
  isGone = false;
  readonly #folders: Folders;
  readonly #folder: string;
  #note: string | undefined;

  constructor(folders: Folders, folder: string, name: string) {
    this.#folders = folders;
    this.#folder = folder;
    this.name = name;
    this.path = `${folder}/${name}`;
    this.stamp = stampIn(name);
  }

  get order(): number {
    return this.stamp ?? (this.stat?.modified ?? 0) * 1000;
  }

  /** Gives nothing if it has gone or changed. One of more than `most` bytes is left unread. */
  async load(files: FileSystem, notes: ReadonlySet<string>, most: number): Promise<Message | undefined> {
    const { name, path } = this;
    const stat = (this.stat ??= await files.stat(path));
    if (!stat) return undefined;
    const isUnread = stat.size > most;
    const body = isUnread ? Buffer.alloc(0) : await files.read(path);
    if (!body || (!isUnread && body.length !== stat.size)) return undefined;
    let properties = propertiesByName(name, stat);
    const note = notes.size > 0 && noteName(name, stat.size, body);
    if (note && notes.has(note)) {
      const written = await files.read((this.#note = `${notesFolder(this.#folder)}/${note}`));
      if (!written) return undefined;
      properties = readNote(written, properties);
    }
    if (this.stamp === undefined && !(await this.isUnchanged(files))) return undefined;
    const unread = isUnread && {
      size: stat.size,
      maxBodySize: this.#folders.maxBodySize,
      pieces: () => this.#pieces(),
    };
    return { ...properties, body, sentAt: sentAtOf(name, stat), native: this, ...(unread && { unread }) };
  }

  async isUnchanged(files: FileSystem): Promise<boolean> {
    return isSame(this.stat!, await files.stat(this.path));
  }

  delivery(message: Message, redelivered: boolean, acknowledge: () => Promise<void>): Delivery {
    return new HandedOut(message, redelivered, () => this.isGone, acknowledge);
  }

  /** A file that has been written anew since it was read is another message, and stays. */
  async remove(archive?: string): Promise<void> {
    const files = await this.#folders.files();
    const keeps = archive !== undefined && !this.isSentOn;
    if ((this.stamp !== undefined && !keeps) || (await this.isUnchanged(files))) {
      await (keeps ? this.#archive(files, archive) : files.remove(this.path));
    }
    if (this.#note) await files.remove(this.#note);
  }

  async #archive(files: FileSystem, folder: string): Promise<void> {
    await files.makeFolder(folder);
    let name = plainName(this.name);
    while (!(await files.renameIfFree(this.path, `${folder}/${name}`))) name = nameBeside(name, nextStamp());
  }

  async *#pieces(): AsyncGenerator<Buffer> {
    const files = await this.#folders.files();
    this.isGone = !(await this.isUnchanged(files));
    if (this.isGone) throw new Error(`The file ${this.path} was changed or removed before it could be read.`);
    let size = 0;
    for await (const piece of files.stream(this.path)) {
      size += piece.length;
      yield piece;
    }
    if (size !== this.stat!.size) throw new Error(`The file ${this.path} gave ${size} bytes, not ${this.stat!.size}.`);
  }
}
