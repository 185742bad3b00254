import { dirname, join } from 'node:path/posix';
import { PassThrough, Readable, Writable } from 'node:stream';
import { Client, FTPError, type AccessOptions } from 'basic-ftp';
import type { ConnectorOf } from '../../../language/flow/connector.ts';
import { SetupError } from '../../engine/failure.ts';
import type { ConnectorContext } from '../connection.ts';
import type { QueueConnector } from './contract.ts';
import { openFolders } from './folders/connector.ts';
import type { Entry, FileSystem, Stat } from './folders/file-system.ts';
import { pathIn, serverTimeout, withParents } from './folders/remote.ts';
import { serverAddress } from './server-address.ts';

const schemes = { ftp: { port: 21 }, ftpes: { port: 21, secure: true }, ftps: { port: 990, secure: true } } as const;
const notSignedIn = 530;

export async function open(settings: ConnectorOf<'ftp'>, context: ConnectorContext): Promise<QueueConnector> {
  const { url, host, port, username, password, tls } = await serverAddress(settings, schemes, context);
  const access: AccessOptions = {
    host,
    port,
    ...(username !== undefined && { user: username }),
    ...(password !== undefined && { password }),
    // The certificate of each data connection is checked against `host` too.
    ...(tls && { secure: url.protocol === 'ftps:' ? 'implicit' : true, secureOptions: { ...tls, host } }),
  };
  return openFolders(settings, context, {
    description: `FTP at ${host}:${port}`,
    dial: async (lost) => {
      const connect = () => signIn(access, pathIn(url));
      const { client, home } = await connect();
      return new FtpFiles(client, home, async () => (await connect()).client, lost);
    },
  });
}

async function signIn(access: AccessOptions, root: string): Promise<{ client: Client; home: string }> {
  const client = new Client(serverTimeout, { allowSeparateTransferHost: false });
  try {
    await client.access(access).catch((error: unknown) => {
      // Some servers give the same code when they have too many connections.
      const isRefusal = error instanceof FTPError && error.code === notSignedIn && !/maximum|many/i.test(error.message);
      throw isRefusal ? new SetupError(`it refused the user name or password (${error.message}).`) : error;
    });
    if (root && !(await client.cd(root).catch(ifMissing))) throw new SetupError(`it has no folder ${root}.`);
    return { client, home: await client.pwd() };
  } catch (error) {
    client.close();
    throw error;
  }
}

/** FTP has the same codes for what is missing and for what is forbidden. */
function ifMissing(error: unknown): undefined {
  const isAbsent = error instanceof FTPError && [450, 501, 550].includes(error.code);
  if (!isAbsent || /denied|not permitted|forbidden/i.test(error.message)) throw error;
  return undefined;
}

function ifRefused(error: unknown): undefined {
  if (!(error instanceof FTPError && error.code >= 500)) throw error;
  return undefined;
}

/** A name that starts with a space or a dash must not be taken for something else. */
const at = (path: string) => `./${join('.', path)}`;

/** Servers allow each user few connections, so one does all in turn. Only a stream has its own. */
class FtpFiles implements FileSystem {
  readonly #connect: () => Promise<Client>;
  readonly #lost: (cause: unknown) => void;
  readonly #streaming = new Set<Client>();
  readonly #folders = new Map<string, Promise<unknown>>();
  /** The root, as the server names it. */
  readonly #home: string;
  #client: Client;
  #latest: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(client: Client, home: string, connect: () => Promise<Client>, lost: (cause: unknown) => void) {
    this.#client = client;
    this.#home = home;
    this.#connect = connect;
    this.#lost = lost;
  }

  async list(folder: string): Promise<Entry[]> {
    const entries = await this.#inTurn(async (client) => {
      // Going there first tells a missing folder without a data connection, and no name is taken for a pattern.
      if (!(await client.cd(at(folder)).catch(ifMissing))) return [];
      return client.list().finally(() => client.cd(this.#home).catch(() => client.close()));
    });
    return entries
      .filter(({ isFile, isDirectory }) => isFile || isDirectory)
      .map(({ name, isDirectory }) => ({ name, isFolder: isDirectory }));
  }

  stat(path: string): Promise<Stat | undefined> {
    return this.#inTurn(async (client) => {
      const size = await client.size(at(path));
      // Not every server tells a file's time.
      return { size, modified: (await client.lastMod(at(path)).catch(ifRefused))?.getTime() ?? 0 };
    }).catch(ifMissing);
  }

  async read(path: string): Promise<Buffer | undefined> {
    const pieces: Buffer[] = [];
    const sink = new Writable({ write: (piece: Buffer, _, done) => done(void pieces.push(piece)) });
    try {
      await this.#inTurn((client) => client.downloadTo(sink, at(path)));
      return Buffer.concat(pieces);
    } catch (error) {
      if (await this.stat(path)) throw error;
      return undefined;
    }
  }

  async *stream(path: string): AsyncGenerator<Buffer> {
    const client = await this.#connect();
    this.#streaming.add(client);
    try {
      const pieces = new PassThrough();
      client.downloadTo(pieces, at(path)).catch((error: Error) => pieces.destroy(error));
      yield* pieces;
    } finally {
      this.#streaming.delete(client);
      client.close();
    }
  }

  async write(path: string, data: Uint8Array): Promise<void> {
    // A server that refuses a transfer may reset its data connection, which ends the whole client.
    const folder = dirname(path);
    if (!this.#folders.has(folder)) this.#folders.set(folder, Promise.allSettled([this.makeFolder(folder)]));
    await this.#folders.get(folder);
    await this.#inTurn((client) => client.uploadFrom(Readable.from([data]), at(path)));
  }

  async rename(from: string, to: string): Promise<void> {
    await this.#inTurn((client) => client.rename(at(from), at(to)));
  }

  async renameIfFree(from: string, to: string): Promise<boolean> {
    if (await this.stat(to)) return false;
    await this.rename(from, to);
    return true;
  }

  async remove(path: string): Promise<void> {
    await this.#inTurn((client) => client.remove(at(path))).catch(async (error: unknown) => {
      if (await this.stat(path)) throw error;
    });
  }

  /** Servers refuse a folder that is there and one that is forbidden alike. Writing into it tells which it was. */
  async makeFolder(path: string): Promise<void> {
    for (const folder of withParents(path))
      await this.#inTurn((client) => client.send(`MKD ${at(folder)}`)).catch(ifRefused);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const client of [this.#client, ...this.#streaming]) client.close();
  }

  #inTurn<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const turn = async () => {
      try {
        // Servers close a connection that is idle, which is no outage.
        if (this.#client.closed && !this.#isClosed) this.#client = await this.#connect();
        if (this.#isClosed) this.#client.close();
        return await work(this.#client);
      } catch (error) {
        if (this.#client.closed || !(error instanceof FTPError)) this.#lost(error);
        // The data connection of a refused transfer is left open.
        this.#client.ftp.dataSocket = undefined;
        throw error;
      }
    };
    return (this.#latest = this.#latest.then(turn, turn));
  }
}
