import { hash } from 'node:crypto';
import { typeOfFile } from '../../../codecs/file-types.ts';
import type { Message } from '../contract.ts';
import { messageProperties } from '../message-json.ts';
import { idFromContent } from '../messages.ts';
import type { Stat } from './file-system.ts';
import { idInName, ownFolder, plainName, stampIn } from './names.ts';

// A file holds a message's body and nothing else. What its name cannot tell goes into a note in a hidden folder.
// A note is named after its file's name, size and content, so one that is left behind cannot attach to another file.

const version = 1;

/** A larger file may be streamed, so its content is no part of its note's name. */
export const largeFile = 2 ** 20;

export type Properties = Omit<Message, 'body' | 'unread' | 'native' | 'sentAt'>;

export const notesFolder = (folder: string) => `${folder}/${ownFolder}`;

/** The start of a note's name, which can be known without reading its file. */
export const noteKey = (name: string, size: number) => `${hash('sha256', name).slice(0, 24)}-${size}`;
export const keyOfNote = (note: string) => note.split('.')[0]!;

export function noteName(name: string, size: number, body: Uint8Array): string {
  return `${noteKey(name, size)}.${size > largeFile ? 'large' : hash('sha256', body).slice(0, 24)}.json`;
}

/** What a file with no note says of itself. */
export function propertiesByName(name: string, { size, modified }: Stat): Properties {
  const id = idInName(name) ?? idFromContent(Buffer.from(name), `${size} ${modified}`);
  return { id, headers: {}, contentType: typeOfFile(name), fileName: plainName(name) };
}

/** Nothing if the name tells all. The id alone is not worth a note beside a file that was given a name. */
export function noteFor(name: string, message: Message, fileName: string | undefined): Buffer | undefined {
  const { id, anonymous, headers, contentType, correlationId, replyTo, key } = message;
  const told =
    (fileName === undefined ? idInName(name) === id && !anonymous : plainName(name) === fileName) &&
    // Text is read as UTF-8 anyway.
    contentType?.replace(/(?<=^text\/(?:plain|csv)); charset=utf-8$/, '') === typeOfFile(name) &&
    (correlationId ?? replyTo ?? key ?? Object.keys(headers)[0]) === undefined;
  if (told) return undefined;
  const note = { version, id, anonymous, contentType, headers, correlationId, replyTo, key, fileName };
  return Buffer.from(JSON.stringify(note));
}

export function readNote(note: Buffer, byName: Properties): Properties {
  const read = JSON.parse(note.toString()) as { version?: unknown };
  if (read.version !== version) throw new Error(`its note is of format ${String(read.version)}, not ${version}`);
  return { id: byName.id, fileName: byName.fileName, ...messageProperties(read) };
}

export const sentAtOf = (name: string, { modified }: Stat) => Math.floor((stampIn(name) ?? modified * 1000) / 1000);
