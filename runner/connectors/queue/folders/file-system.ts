import type { Connection } from '../../connection.ts';
import type { Dial } from '../link.ts';

export interface Stat {
  readonly size: number;
  /** Milliseconds since 1970, by the clock of the machine that holds the file. */
  readonly modified: number;
}

export interface Entry {
  readonly name: string;
  readonly isFolder: boolean;
}

/** What folder queues need of a disk or a server. Paths start at the connector's root, and are parted by `/`. */
export interface FileSystem extends Connection {
  /** Its files and folders, but no links. A folder that is missing is empty. */
  list(folder: string): Promise<Entry[]>;
  stat(path: string): Promise<Stat | undefined>;
  /** Gives nothing if it is missing. */
  read(path: string): Promise<Buffer | undefined>;
  /** Other calls must go on working while this is being read. */
  stream(path: string): AsyncIterable<Buffer>;
  /** Resolves once it is on the disk, as far as can be known. It sets `modified` if it can do so exactly. */
  write(path: string, data: Uint8Array, modified?: number): Promise<void>;
  /** To a name that no other file can have. */
  rename(from: string, to: string): Promise<void>;
  /** Gives false, and changes nothing, if the name is taken. */
  renameIfFree(from: string, to: string): Promise<boolean>;
  /** One that is missing is no fault. */
  remove(path: string): Promise<void>;
  /** With any parents that are missing. */
  makeFolder(path: string): Promise<void>;
  /** Puts a folder's new names on the disk. */
  flush?(folder: string): Promise<void>;
}

/** Where a connector's folders are. */
export interface Site {
  /** As in "the SFTP server at host:22". */
  readonly description: string;
  /** Its files' times are by this machine's clock. */
  readonly isLocal?: boolean;
  /** Names that this system cannot hold, beyond those that none may. */
  readonly forbidden?: RegExp | undefined;
  readonly dial: Dial<FileSystem>;
}

export const isSame = (a: Stat, b: Stat | undefined) => a.size === b?.size && a.modified === b.modified;

/** Servers, disks and the limit on open files all take this many operations at a time. */
export const atOnce = 32;

/** Like `Promise.all` over `map`, but a few at a time. */
export async function mapFew<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  let next = 0;
  const worker = async () => {
    for (let index; (index = next++) < items.length;) results[index] = await work(items[index]!);
  };
  await Promise.all(items.slice(0, atOnce).map(worker));
  return results;
}
