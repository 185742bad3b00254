import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ConnectorOf } from '../../../language/flow/connector.ts';
import { messageOf, SetupError } from '../../engine/failure.ts';
import type { ConnectorContext } from '../connection.ts';
import type { QueueConnector } from './contract.ts';
import { openFolders } from './folders/connector.ts';
import type { Entry, FileSystem, Stat } from './folders/file-system.ts';

const isWindows = process.platform === 'win32';

export async function open(settings: ConnectorOf<'file'>, context: ConnectorContext): Promise<QueueConnector> {
  const root = rootOf(settings.url, context);
  return openFolders(settings, context, {
    description: `the folder ${root}`,
    isLocal: true,
    // A colon would name a hidden stream of another file, and the others are devices or errors.
    forbidden: isWindows ? /[<>:"|?*]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i : undefined,
    async dial() {
      await fs.mkdir(root, { recursive: true });
      return new LocalFiles(root);
    },
  });
}

function rootOf(url: string, { name, projectFolder }: ConnectorContext): string {
  try {
    return /^[a-z][a-z\d+]+:\/\//i.test(url) ? fileURLToPath(url) : resolve(projectFolder, url);
  } catch (error) {
    throw new SetupError(
      `The \`url\` of the connector \`${name}\` must be a folder or a file: URL. ${messageOf(error)}`,
    );
  }
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

function ifMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
  return undefined;
}

class LocalFiles implements FileSystem {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  async list(folder: string): Promise<Entry[]> {
    const entries = (await fs.readdir(this.#at(folder), { withFileTypes: true }).catch(ifMissing)) ?? [];
    return entries
      .filter((entry) => entry.isFile() || entry.isDirectory())
      .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  }

  async stat(path: string): Promise<Stat | undefined> {
    const found = await fs.lstat(this.#at(path)).catch(ifMissing);
    return found && { size: found.size, modified: found.mtimeMs };
  }

  read(path: string): Promise<Buffer | undefined> {
    return fs.readFile(this.#at(path)).catch(ifMissing);
  }

  stream(path: string): AsyncIterable<Buffer> {
    return createReadStream(this.#at(path));
  }

  async write(path: string, data: Uint8Array, modified?: number): Promise<void> {
    const file = await fs.open(this.#at(path), 'w');
    try {
      await file.writeFile(data);
      // Only a file's owner may set its time, and on a mounted share that is often someone else.
      if (modified !== undefined) await file.utimes(modified / 1000, modified / 1000).catch(() => {});
      await file.sync();
    } finally {
      await file.close();
    }
  }

  rename(from: string, to: string): Promise<void> {
    return fs.rename(this.#at(from), this.#at(to));
  }

  async renameIfFree(from: string, to: string): Promise<boolean> {
    try {
      // Unlike a rename, a link never replaces a file.
      await fs.link(this.#at(from), this.#at(to));
    } catch (error) {
      if (codeOf(error) === 'EEXIST' || (await this.stat(to))) return false;
      // FAT and many shares have no links.
      await this.rename(from, to);
    }
    await this.remove(from);
    return true;
  }

  remove(path: string): Promise<void> {
    return fs.unlink(this.#at(path)).catch(ifMissing);
  }

  async makeFolder(path: string): Promise<void> {
    if ((await fs.mkdir(this.#at(path), { recursive: true })) === undefined) return;
    const parts = path.split('/');
    await Promise.all(parts.map((_, depth) => this.flush(parts.slice(0, depth).join('/'))));
  }

  async flush(folder: string): Promise<void> {
    // Windows cannot flush a folder.
    if (isWindows) return;
    const handle = await fs.open(this.#at(folder), 'r');
    try {
      await handle.sync();
    } catch (error) {
      // Nor can some shares.
      if (codeOf(error) !== 'EINVAL') throw error;
    } finally {
      await handle.close();
    }
  }

  async close(): Promise<void> {}

  #at(path: string): string {
    return join(this.#root, path);
  }
}
