import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import { NotSent } from '../contract.ts';
import type { Consumer, Delivery, Message, QueueConnector, QueueDepth, Send, Source } from '../contract.ts';
import { optionWarner } from '../ignored-options.ts';
import { Links, type Link } from '../link.ts';
import { isReplyQueue } from '../messages.ts';
import { FolderConsumer, type Watch } from './consumer.ts';
import { mapFew, type FileSystem, type Site } from './file-system.ts';
import { isMessage, type Folders } from './found.ts';
import { folderOf, isHidden } from './names.ts';
import { largeFile } from './notes.ts';
import { defaultMinAge, Scanner } from './scanner.ts';
import { Writer } from './writer.ts';

type Settings = Pick<ConnectorOf<'file'>, 'pollInterval' | 'maxBodySize' | 'keepHeaders'>;

/** Queues that are folders, on a disk or on a server. */
export async function openFolders(settings: Settings, context: ConnectorContext, site: Site): Promise<QueueConnector> {
  const links = new Links(context, site.description);
  return new FolderQueues(settings, context, site, await links.open(site.dial));
}

class FolderQueues implements QueueConnector, Folders {
  readonly name: string;
  readonly streams = true;
  readonly isSlow: boolean;
  readonly held = new Set<string>();
  readonly maxBodySize: number;
  readonly #pollInterval: number;
  readonly #context: ConnectorContext;
  readonly #site: Site;
  readonly #link: Link<FileSystem>;
  readonly #writer: Writer;
  readonly #consumers = new Set<FolderConsumer>();
  readonly #checkOptions;

  constructor(settings: Settings, context: ConnectorContext, site: Site, link: Link<FileSystem>) {
    this.name = context.name;
    this.isSlow = !site.isLocal;
    this.maxBodySize = settings.maxBodySize;
    this.#pollInterval = settings.pollInterval;
    this.#context = context;
    this.#site = site;
    this.#link = link;
    this.#writer = new Writer(this, { forbidden: site.forbidden, keepHeaders: settings.keepHeaders });
    this.#checkOptions = optionWarner(context);
  }

  get problem(): string | undefined {
    return this.#link.problem;
  }

  files(): Promise<FileSystem> {
    return this.#link.ready();
  }

  vet({ to, message }: Send): void {
    this.#folderOf(to.name, NotSent);
    this.#writer.chosenName(message);
  }

  async send(sends: readonly Send[]): Promise<void> {
    const wanted = sends.filter(({ to }) => !isReplyQueue(to.name));
    const letters = wanted.map(({ to, message }) => {
      if (to.kind === 'topic') throw new NotSent('Folders have no topics.');
      this.#checkOptions(to.options);
      return { folder: this.#folderOf(to.name, NotSent), message };
    });
    await this.#writer.write(letters);
    for (const consumer of this.#consumers) {
      if (letters.some(({ folder }) => folder === consumer.folder)) consumer.notice();
    }
  }

  async prepare(source: Source): Promise<void> {
    this.#checkOptions(source.options);
    const { folder } = this.#watchFor(source);
    await this.#link.session?.makeFolder(folder).catch((error: unknown) => {
      this.#context.log('warn', `Connector ${this.name} cannot make the folder ${folder}: ${messageOf(error)}`);
    });
  }

  async consume(source: Source, receive: (delivery: Delivery) => void): Promise<Consumer> {
    const consumer = new FolderConsumer(this, this.#watchFor(source), receive);
    this.#consumers.add(consumer);
    return {
      close: () => {
        this.#consumers.delete(consumer);
        return consumer.close();
      },
    };
  }

  async list(known: readonly string[]): Promise<QueueDepth[]> {
    const files = await this.files();
    const folders = (await files.list('')).filter(({ name, isFolder }) => isFolder && !isHidden(name));
    const present = new Set(folders.map(({ name }) => name));
    const depths = await mapFew([...new Set([...present, ...known])], async (name) => {
      const folder = present.has(name) ? name : this.#folderOf(name, SetupError);
      // The root may hold folders that are not this user's.
      const entries = await files.list(folder).catch((error: unknown) => {
        if (known.includes(name)) throw error;
      });
      return entries ? [{ name, depth: entries.filter(isMessage).length }] : [];
    });
    return depths.flat().filter(({ name, depth }) => depth > 0 || present.has(name));
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    const files = await this.files();
    const { ready, notes } = await this.#scanner(queue, 0).scan(files);
    const messages = await mapFew(ready.slice(0, limit), (file) => file.load(files, notes, this.maxBodySize));
    return messages.filter((message) => message !== undefined);
  }

  async take(queue: string, id: string | undefined, each: (delivery: Delivery) => Promise<void>): Promise<number> {
    const files = await this.files();
    const scanner = this.#scanner(queue, defaultMinAge);
    let scan = await scanner.scan(files);
    if (scan.ripensAt < Infinity) {
      await new Promise((resolve) => setTimeout(resolve, defaultMinAge + 10));
      scan = await scanner.scan(files);
    }
    let taken = 0;
    for (const file of scan.ready) {
      const message = await file.load(files, scan.notes, Infinity);
      if (!message || (id ?? message.id) !== message.id) continue;
      taken++;
      await each(file.delivery(message, false, () => file.remove()));
      if (id !== undefined) break;
    }
    return taken;
  }

  async close(): Promise<void> {
    const consumers = [...this.#consumers].map((consumer) => consumer.close());
    await this.#link.close();
    await Promise.all([...consumers, this.#writer.idle()]);
  }

  #scanner(queue: string, minAge: number, pattern?: string): Scanner {
    const settings = { pattern, minAge, isLocal: this.#site.isLocal === true };
    return new Scanner(this, this.#folderOf(queue, SetupError), settings);
  }

  #watchFor({ queue, topic, temporary, prefetch, files = {} }: Source): Watch {
    if (topic !== undefined || temporary) throw new SetupError(`Connector ${this.name} has no topics or replies.`);
    const { pattern, minAge = defaultMinAge, schedule, streams } = files;
    const folder = this.#folderOf(queue, SetupError);
    const archive = files.archive === undefined ? undefined : this.#folderOf(files.archive, SetupError);
    if (archive?.toLowerCase() === folder.toLowerCase()) {
      throw new SetupError(`The \`archive\` of ${queue} is its own folder, so each file would run for ever.`);
    }
    const mostRead = streams || isHidden(folder) ? largeFile : Math.max(this.maxBodySize, largeFile);
    return {
      folder,
      scanner: this.#scanner(queue, minAge, pattern),
      prefetch,
      mostRead,
      archive,
      firstPoll: schedule?.first(Date.now()) ?? 0,
      nextPoll: schedule?.next ?? ((now) => now + this.#pollInterval),
      isScheduled: schedule !== undefined,
      isOutage: () => !this.#link.session,
      log: (level, message) => this.#context.log(level, `Connector ${this.name}: ${message}`),
    };
  }

  #folderOf(queue: string, Refusal: new (message: string) => Error): string {
    try {
      return folderOf(queue, this.#site.forbidden);
    } catch (error) {
      throw new Refusal(messageOf(error));
    }
  }
}
