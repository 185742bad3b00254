import { randomBytes } from 'node:crypto';
import { limits } from '../../language/limits.ts';
import type { Message } from '../connectors/queue/contract.ts';
import type { Run } from '../engine/frame.ts';
import type { EncodedReply } from '../engine/run-flow.ts';
import { messageHeaders, ownHeaders } from './headers.ts';

// The messages that delivery makes out of others.

const longestError = limits.deadLetterReason.value;
const runnerMark = randomBytes(9).toString('hex');
let messageCount = 0;

/** It starts with the id of the run that sends it, which that run's log lines carry too. */
export function newMessageId(run: Run): string {
  return `${run.id}.${runnerMark}${(messageCount++).toString(36)}`;
}

export function attemptOf({ headers }: Message): number {
  const failed = Number(headers[ownHeaders.failedRuns]);
  return Number.isSafeInteger(failed) && failed > 0 ? failed + 1 : 1;
}

export function forRedelivery(message: Message, failedRuns: number): Message {
  return { ...message, headers: { ...message.headers, [ownHeaders.failedRuns]: String(failedRuns) } };
}

/** `error` must have been masked. */
export function deadLetterOf(message: Message, source: string, attempts: number, error: string): Message {
  const { [ownHeaders.failedRuns]: _, ...original } = message.headers;
  const headers = {
    ...original,
    [ownHeaders.error]: error
      .slice(0, longestError)
      .replace(/\p{Cc}+/gu, ' ')
      .toWellFormed(),
    [ownHeaders.attempts]: String(attempts),
    [ownHeaders.source]: source,
  };
  return { ...message, headers };
}

export function answerTo(request: Message, { status, headers, body }: EncodedReply, run: Run): Message {
  return {
    id: newMessageId(run),
    body: body?.data ?? new Uint8Array(),
    contentType: body?.contentType,
    headers: { ...messageHeaders(headers), [ownHeaders.status]: String(status), [ownHeaders.inReplyTo]: request.id },
    correlationId: request.correlationId ?? request.id,
  };
}
