import type { Value, ValueObject } from '../../language/values/value.ts';
import { decodeBody } from '../codecs/decode.ts';
import type { CodecOptions } from '../codecs/options.ts';
import type { BodyStream } from '../codecs/streaming/items.ts';
import type { Message } from '../connectors/queue/contract.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import { notHttp, type FlowRequest } from '../engine/request.ts';
import { bytesOf, visibleHeaders } from './headers.ts';

/** One attempt at a message, as a flow sees it. */
export class MessageRequest implements FlowRequest {
  readonly query = notHttp.query;
  readonly captures = notHttp.captures;
  readonly path = null;
  readonly method = null;
  readonly bytes;
  readonly stream: BodyStream | undefined;
  readonly receivedAt: number;
  readonly #message: Message;
  readonly #codec: CodecOptions;
  readonly #attempt: number;
  readonly #isLast: boolean;
  #headers: ValueObject | undefined;

  constructor(message: Message, codec: CodecOptions, attempt: number, isLast: boolean, now: number) {
    this.bytes = bytesOf(message);
    const { unread, contentType } = message;
    this.stream = unread && { pieces: unread.pieces(), contentType, options: codec, maxItemSize: unread.maxBodySize };
    this.receivedAt = now;
    this.#message = message;
    this.#codec = codec;
    this.#attempt = attempt;
    this.#isLast = isLast;
  }

  readBody(): MaybePromise<Value> {
    return decodeBody(this.bytes, this.#codec);
  }

  get headers(): ValueObject {
    return (this.#headers ??= visibleHeaders(this.#message));
  }

  get message(): ValueObject {
    const { id, anonymous, correlationId = null, replyTo = null, fileName = null, key = null } = this.#message;
    const attempts = { attempt: this.#attempt, lastAttempt: this.#isLast };
    return { id: anonymous ? null : id, ...attempts, correlationId, replyTo, fileName, key };
  }
}
