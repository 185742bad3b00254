import { join } from 'node:path/posix';
import type { Client, FileEntryWithStats, SFTPWrapper, Stats } from 'ssh2';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import type { Entry, FileSystem, Stat } from '../folders/file-system.ts';
import { withParents } from '../folders/remote.ts';

const noSuchFile = 2;

type Done<T> = (error: Error | null | undefined, result: T) => void;

function ifMissing(error: unknown): undefined {
  if ((error as { code?: number }).code !== noSuchFile) throw error;
  return undefined;
}

export class SftpFiles implements FileSystem {
  readonly #client: Client;
  readonly #root: string;
  /** ssh2 never answers what it is asked once its channel has closed. */
  readonly #waiting = new Set<(error: Error) => void>();
  #sftp!: SFTPWrapper;
  #ended: Error | undefined;

  private constructor(client: Client, root: string) {
    this.#client = client;
    this.#root = root;
  }

  static async open(client: Client, root: string, lost: (cause: unknown) => void): Promise<SftpFiles> {
    const files = new SftpFiles(client, root);
    const end = (cause: unknown = 'the server closed it') => {
      lost(cause);
      files.#end(new Error(`The connection was lost (${messageOf(cause)}).`));
    };
    client.on('error', end).on('end', end).on('close', end);
    try {
      files.#sftp = (await files.#ask<SFTPWrapper>((done) => client.sftp(done))).on('error', end).on('end', end);
      const found = await files.#ask<Stats>((done) => files.#sftp.stat(root, done)).catch(ifMissing);
      if (!found) throw new SetupError(`it has no folder ${root}.`);
      return files;
    } catch (error) {
      await files.close();
      throw error;
    }
  }

  async list(folder: string): Promise<Entry[]> {
    const listing = this.#ask<FileEntryWithStats[]>((done) => this.#sftp.readdir(this.#at(folder), done));
    return ((await listing.catch(ifMissing)) ?? [])
      .filter(({ attrs }) => attrs.isFile() || attrs.isDirectory())
      .map(({ filename, attrs }) => ({ name: filename, isFolder: attrs.isDirectory() }));
  }

  async stat(path: string): Promise<Stat | undefined> {
    const found = await this.#ask<Stats>((done) => this.#sftp.stat(this.#at(path), done)).catch(ifMissing);
    return found && { size: found.size, modified: (found.mtime ?? 0) * 1000 };
  }

  read(path: string): Promise<Buffer | undefined> {
    return this.#ask<Buffer>((done) => this.#sftp.readFile(this.#at(path), done)).catch(ifMissing);
  }

  async *stream(path: string): AsyncGenerator<Buffer> {
    const handle = await this.#open(path, 'r');
    try {
      for (let position = 0; ;) {
        const piece = Buffer.allocUnsafe(256 * 1024);
        const size = await this.#ask<number>((done) => this.#sftp.read(handle, piece, 0, piece.length, position, done));
        if (size === 0) return;
        position += size;
        yield piece.subarray(0, size);
      }
    } finally {
      await Promise.allSettled([this.#close(handle)]);
    }
  }

  async write(path: string, data: Uint8Array): Promise<void> {
    const handle = await this.#open(path, 'w');
    try {
      const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
      if (bytes.length > 0) await this.#ask<void>((done) => this.#sftp.write(handle, bytes, 0, bytes.length, 0, done));
      await this.#sync(handle);
    } finally {
      await this.#close(handle);
    }
  }

  rename(from: string, to: string): Promise<void> {
    return this.#ask((done) => this.#sftp.rename(this.#at(from), this.#at(to), done));
  }

  /** The protocol says that a rename replaces nothing, but not every server keeps to that. */
  async renameIfFree(from: string, to: string): Promise<boolean> {
    if (await this.stat(to)) return false;
    try {
      await this.rename(from, to);
      return true;
    } catch (error) {
      if (await this.stat(to)) return false;
      throw error;
    }
  }

  remove(path: string): Promise<void> {
    return this.#ask<void>((done) => this.#sftp.unlink(this.#at(path), done)).catch(ifMissing);
  }

  async makeFolder(path: string): Promise<void> {
    for (const folder of withParents(path)) {
      await this.#ask<void>((done) => this.#sftp.mkdir(this.#at(folder), done)).catch(async (error: unknown) => {
        if (!(await this.stat(folder))) throw error;
      });
    }
  }

  /** Only some servers let a folder be opened. */
  async flush(folder: string): Promise<void> {
    const handle = await this.#open(folder, 'r').catch(() => undefined);
    if (handle) await Promise.allSettled([this.#sync(handle), this.#close(handle)]);
  }

  async close(): Promise<void> {
    this.#end(new Error('The connection has been closed.'));
    this.#client.end().destroy();
  }

  #open(path: string, flags: 'r' | 'w'): Promise<Buffer> {
    return this.#ask((done) => this.#sftp.open(this.#at(path), flags, done));
  }

  #close(handle: Buffer): Promise<void> {
    return this.#ask((done) => this.#sftp.close(handle, done));
  }

  /** ssh2 throws at once where the server lacks OpenSSH's extension. */
  #sync(handle: Buffer): Promise<unknown> {
    return this.#ask<void>((done) => {
      try {
        this.#sftp.ext_openssh_fsync(handle, done);
      } catch {
        done(null);
      }
    });
  }

  #ask<T>(request: (done: Done<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      this.#waiting.add(reject);
      request((error, result) => {
        this.#waiting.delete(reject);
        if (error) reject(error);
        else resolve(result);
      });
    });
  }

  #end(error: Error): void {
    this.#ended ??= error;
    for (const reject of this.#waiting) reject(error);
    this.#waiting.clear();
  }

  #at(path: string): string {
    return join(this.#root, path);
  }
}
