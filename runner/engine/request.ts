import { caseless } from '../../language/values/objects.ts';
import { Bytes, type Value, type ValueObject } from '../../language/values/value.ts';
import type { BodyStream } from '../codecs/streaming/items.ts';
import type { MaybePromise } from './maybe-promise.ts';

/** What a trigger hands to a flow. Fields that cost something may be getters: they are read only if the flow asks. */
export interface FlowRequest {
  readonly bytes: Bytes;
  /** Called once, inside the run, so that a body that does not parse fails it like any other bad request. */
  readBody(): MaybePromise<Value>;
  /** In place of `bytes` and the body, for a flow whose `bodyStreaming` has no obstacle. */
  readonly stream?: BodyStream | undefined;
  /** With lower-case names. */
  readonly headers: ValueObject;
  readonly query: ValueObject;
  /** What the `{name}`s of the HTTP path captured, decoded. */
  readonly captures: Readonly<Record<string, string | undefined>>;
  readonly path: string | null;
  readonly method: string | null;
  readonly receivedAt: number;
  readonly auth?: ValueObject | undefined;
  /** For a message: `id`, `attempt`, `lastAttempt`, `correlationId`, `replyTo` and `fileName`. */
  readonly message?: ValueObject;
  /** Nobody sent it, so each param is its default, else null. */
  readonly isUnprompted?: true;
}

/** The parts that a request lacks when it did not come over HTTP. */
export const notHttp = { query: {}, captures: {}, path: null, method: null } as const;

/** The request of a scheduled or start-up run. */
export function unpromptedRequest(now: number): FlowRequest {
  return {
    ...notHttp,
    bytes: new Bytes(Buffer.alloc(0)),
    readBody: () => null,
    headers: {},
    receivedAt: now,
    isUnprompted: true,
  };
}

/** The `request` variable. */
export function requestValue(request: FlowRequest, body: Value): ValueObject {
  const { bytes, headers, query, path, method, receivedAt, auth = null, message } = request;
  return {
    body,
    bytes,
    headers: caseless(headers),
    query,
    path,
    method,
    receivedAt: new Date(receivedAt).toISOString(),
    auth,
    ...message,
  };
}
