import { hash, randomUUID } from 'node:crypto';

export const replyPrefix = 'millrace.reply.';

export const newReplyQueue = () => `${replyPrefix}${randomUUID()}`;
export const isReplyQueue = (name: string) => name.startsWith(replyPrefix);

/** For a message whose sender gave it no id. `marks` is whatever else tells it from its neighbours, and lasts. */
export function idFromContent(body: Uint8Array, marks = ''): string {
  return hash('sha256', hash('sha256', body) + marks).slice(0, 32);
}

/** For systems that have no place of their own for these fields. */
export const keyHeader = 'millrace-key';
export const fileNameHeader = 'millrace-file-name';
