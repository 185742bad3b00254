import { messageOf } from '../../../engine/failure.ts';
import type { Log } from '../../../engine/log.ts';
import type { Consumer, Delivery, Message } from '../contract.ts';
import { Poller } from '../poller.ts';
import { atOnce, type FileSystem } from './file-system.ts';
import type { Folders, FoundFile } from './found.ts';
import type { Scanner } from './scanner.ts';

const mostBytesHeld = 64 * 2 ** 20;
const pauseAfterFailure = 1000;

export interface Watch {
  readonly folder: string;
  readonly scanner: Scanner;
  readonly prefetch: number;
  /** A larger file is handed out unread. */
  readonly mostRead: number;
  readonly archive: string | undefined;
  readonly firstPoll: number;
  nextPoll(now: number): number;
  /** The user has said when to look, so it looks at no other time. */
  readonly isScheduled: boolean;
  /** Whether an error comes from an outage, which is reported elsewhere. */
  isOutage(): boolean;
  readonly log: Log;
}

/** Hands out the files of one folder, oldest first. */
export class FolderConsumer implements Consumer {
  readonly folder: string;
  readonly #folders: Folders;
  readonly #watch: Watch;
  readonly #receive: (delivery: Delivery) => void;
  readonly #poller = new Poller(() => this.#turn());
  readonly #out = new Set<FoundFile>();
  readonly #reported = new Set<string>();
  /** The next is the last. */
  #backlog: FoundFile[] = [];
  #notes: ReadonlySet<string> = new Set();
  #bytesHeld = 0;
  #handedOut = 0;
  #pollAt: number;
  #ripensAt = Infinity;

  constructor(folders: Folders, watch: Watch, receive: (delivery: Delivery) => void) {
    this.folder = watch.folder;
    this.#folders = folders;
    this.#watch = watch;
    this.#receive = receive;
    this.#pollAt = watch.firstPoll;
    this.#poller.wake();
  }

  /** This runner has put a file in the folder. */
  notice(): void {
    if (this.#watch.isScheduled) return;
    this.#pollAt = 0;
    this.#poller.wake();
  }

  async close(): Promise<void> {
    await this.#poller.close();
    for (const file of this.#out) this.#release(file);
  }

  get #room(): number {
    for (const file of this.#out) if (file.isGone) this.#release(file);
    return this.#poller.isClosed || this.#bytesHeld >= mostBytesHeld ? 0 : this.#watch.prefetch - this.#out.size;
  }

  async #turn(): Promise<number> {
    try {
      while (this.#room > 0) {
        if (this.#backlog.length > 0) await this.#handOut(await this.#folders.files());
        else if (Date.now() >= Math.min(this.#pollAt, this.#ripensAt)) await this.#scan();
        else return Math.min(this.#pollAt, this.#ripensAt) - Date.now();
      }
    } catch (error) {
      this.#report(`The folder ${this.folder}`, error);
      this.#backlog = [];
      this.#pollAt = 0;
    }
    return pauseAfterFailure;
  }

  async #scan(): Promise<void> {
    const isPoll = Date.now() >= this.#pollAt;
    if (isPoll) this.#pollAt = Infinity;
    const { ready, notes, ripensAt } = await this.#watch.scanner.scan(await this.#folders.files(), !isPoll);
    if (isPoll) this.#pollAt = Math.min(this.#pollAt, this.#watch.nextPoll(Date.now()));
    this.#backlog = ready.reverse();
    this.#notes = notes;
    this.#ripensAt = ripensAt;
  }

  async #handOut(files: FileSystem): Promise<void> {
    const { held } = this.#folders;
    const next = this.#backlog.slice(-Math.min(this.#room, atOnce)).reverse();
    await Promise.all(next.map(async (file) => (file.stat ??= await files.stat(file.path))));
    const taken: FoundFile[] = [];
    for (const file of next) {
      if (this.#bytesHeld >= mostBytesHeld) break;
      this.#backlog.pop();
      if (!file.stat || held.has(file.path)) continue;
      held.add(file.path);
      this.#out.add(file);
      this.#bytesHeld += this.#weightOf(file);
      taken.push(file);
    }
    const loads = await Promise.allSettled(taken.map((file) => file.load(files, this.#notes, this.#watch.mostRead)));
    let outage: PromiseRejectedResult | undefined;
    for (const [index, load] of loads.entries()) {
      const file = taken[index]!;
      if (load.status === 'rejected' && this.#watch.isOutage()) outage ??= load;
      else if (load.status === 'rejected') this.#report(`The file ${file.path}`, load.reason);
      if (load.status === 'fulfilled' && load.value && !outage) this.#deliver(file, load.value);
      else this.#release(file);
    }
    if (outage) throw outage.reason;
  }

  #deliver(file: FoundFile, message: Message): void {
    const acknowledge = async () => {
      await file.remove(this.#watch.archive);
      this.#release(file);
      // More may have come while these ran.
      if (!this.#watch.isScheduled && this.#backlog.length === 0) this.#pollAt = 0;
      this.#poller.wake();
    };
    this.#receive(file.delivery(message, this.#handedOut++ < this.#watch.prefetch, acknowledge));
  }

  #release(file: FoundFile): void {
    if (!this.#out.delete(file)) return;
    this.#folders.held.delete(file.path);
    this.#bytesHeld -= this.#weightOf(file);
  }

  #weightOf({ stat }: FoundFile): number {
    return stat!.size > this.#watch.mostRead ? 0 : stat!.size;
  }

  #report(what: string, error: unknown): void {
    if (this.#watch.isOutage() || this.#reported.has(what)) return;
    this.#reported.add(what);
    this.#watch.log('error', `${what} cannot be read, and is tried again at each poll: ${messageOf(error)}`);
  }
}
