import { randomUUID } from 'node:crypto';
import { extensionFor } from '../../../codecs/file-types.ts';
import { messageOf } from '../../../engine/failure.ts';
import { Batches } from '../batches.ts';
import { NotSent, type Message } from '../contract.ts';
import { mapFew, type FileSystem } from './file-system.ts';
import { FoundFile, type Folders } from './found.ts';
import { generatedName, idInName, isHidden, nameBeside, nameFault, nextStamp, temporaryPrefix } from './names.ts';
import { noteFor, noteName, notesFolder } from './notes.ts';
import { sweep } from './sweep.ts';

const sweepInterval = 3_600_000;
const mostInBatch = 200;

export interface Letter {
  readonly folder: string;
  readonly message: Message;
}

interface Call {
  readonly drafts: readonly Draft[];
  failure?: Error;
}

interface Draft extends Letter {
  readonly call: Call;
  readonly at: number;
  /** The file that it was read from. */
  readonly origin: FoundFile | undefined;
  readonly fileName: string | undefined;
  /** Where its bytes are until it gets its name. */
  readonly temporary: string;
  name: string;
}

export interface WriterSettings {
  readonly forbidden: RegExp | undefined;
  readonly keepHeaders: boolean;
}

/** Writes files under temporary names, many at a time, and then gives them their names in order. */
export class Writer {
  readonly #folders: Folders;
  readonly #settings: WriterSettings;
  readonly #batches = new Batches<Call>(
    (calls) => this.#store(calls),
    (calls) => calls.length >= mostInBatch,
  );
  readonly #sweptAt = new Map<string, number>();

  constructor(folders: Folders, settings: WriterSettings) {
    this.#folders = folders;
    this.#settings = settings;
  }

  async write(letters: readonly Letter[]): Promise<void> {
    const drafts: Draft[] = [];
    const call: Call = { drafts };
    for (const letter of letters) drafts.push(this.#draft(letter, call));
    await this.#batches.add(call);
    if (call.failure) throw call.failure;
  }

  idle(): Promise<void> {
    return this.#batches.idle();
  }

  /** The name that a message asks for, and why it cannot have it. Throws if that must stop it from being written. */
  chosenName(message: Message): { fileName: string | undefined; fault: string | undefined } {
    const fileName = message.fileName === undefined || idInName(message.fileName) ? undefined : message.fileName;
    const fault = fileName === undefined ? undefined : nameFault(fileName, this.#settings.forbidden);
    // A file that was read under a name must be able to reach its dead-letter queue, whatever that name is.
    if (fault && !(message.native instanceof FoundFile))
      throw new NotSent(`${JSON.stringify(fileName)} cannot be a file's name: ${fault}.`);
    return { fileName, fault };
  }

  #draft({ folder, message }: Letter, call: Call): Draft {
    const origin = message.native instanceof FoundFile ? message.native : undefined;
    const { fileName, fault } = this.chosenName(message);
    const at = nextStamp();
    const isNamed = fileName !== undefined && !fault && !isHidden(folder);
    const name = isNamed
      ? fileName
      : generatedName(at, message.id, extensionFor(message.contentType, message.fileName));
    // A file that was too large to read is moved, not copied.
    const temporary = origin && message.unread ? origin.path : `${folder}/${temporaryPrefix}${randomUUID()}.tmp`;
    return { folder, message, call, at, origin, fileName, temporary, name };
  }

  async #store(calls: readonly Call[]): Promise<void> {
    const files = await this.#folders.files();
    const drafts = calls.flatMap((call) => call.drafts);
    const attempt = async (draft: Draft, work: (files: FileSystem, draft: Draft) => Promise<void>) => {
      if (draft.call.failure) return;
      await work(files, draft).catch((error: unknown) => {
        draft.call.failure ??= new Error(`${draft.folder}/${draft.name} cannot be written: ${messageOf(error)}`);
      });
    };
    await mapFew(drafts, (draft) => attempt(draft, this.#stage));
    for (const draft of drafts) await attempt(draft, this.#place);
    const failed = drafts.filter(({ call, message }) => call.failure && !message.unread);
    await Promise.allSettled(failed.map(({ temporary }) => files.remove(temporary)));
    const folders = [...new Set(drafts.filter(({ call }) => !call.failure).map(({ folder }) => folder))];
    await mapFew(folders, async (folder) => files.flush?.(folder));
    for (const folder of folders) this.#sweep(files, folder);
  }

  readonly #stage = async (files: FileSystem, draft: Draft): Promise<void> => {
    const { folder, message, temporary, name, at } = draft;
    const isNamed = !idInName(name);
    if (isNamed && (this.#folders.held.has(`${folder}/${name}`) || (await files.stat(`${folder}/${name}`)))) {
      draft.name = nameBeside(name, at);
    }
    const write = () => files.write(temporary, message.body, isNamed ? at / 1000 : undefined);
    await (message.unread ? files.makeFolder(folder) : inFolder(files, folder, write));
    await this.#writeNote(files, draft);
  };

  readonly #place = async (files: FileSystem, draft: Draft): Promise<void> => {
    const { folder, message, temporary, origin } = draft;
    if (origin && message.unread && !(await origin.isUnchanged(files))) {
      origin.isGone = !origin.isSentOn;
      return;
    }
    if (idInName(draft.name)) await files.rename(temporary, `${folder}/${draft.name}`);
    else {
      while (!(await files.renameIfFree(temporary, `${folder}/${draft.name}`))) {
        // Its own stamp keeps its place in the order, unless that too is taken.
        const beside = nameBeside(draft.name, draft.at);
        draft.name = beside === draft.name ? nameBeside(beside, nextStamp()) : beside;
        await this.#writeNote(files, draft);
      }
    }
    if (origin) origin.isSentOn = true;
  };

  async #writeNote(files: FileSystem, { folder, message, name, fileName, origin }: Draft): Promise<void> {
    const isNeeded = this.#settings.keepHeaders || origin || isHidden(folder);
    const note = isNeeded && noteFor(name, message, fileName);
    if (!note) return;
    const notes = notesFolder(folder);
    const path = `${notes}/${noteName(name, message.unread?.size ?? message.body.length, message.body)}`;
    await inFolder(files, notes, () => files.write(path, note));
    await files.flush?.(notes);
  }

  #sweep(files: FileSystem, folder: string): void {
    if (Date.now() - (this.#sweptAt.get(folder) ?? 0) < sweepInterval) return;
    this.#sweptAt.set(folder, Date.now());
    // A folder that takes files may refuse to list them.
    void Promise.allSettled([sweep(files, folder)]);
  }
}

/** The folder is nearly always there, so it is made only after a failure. */
async function inFolder(files: FileSystem, folder: string, write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch {
    await files.makeFolder(folder);
    await write();
  }
}
