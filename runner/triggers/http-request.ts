import { FormatError } from '../../language/formats/error.ts';
import { parseForm } from '../../language/formats/form.ts';
import type { Bytes, Value, ValueObject } from '../../language/values/value.ts';
import { decodeBody } from '../codecs/decode.ts';
import { noBytes } from '../codecs/encode.ts';
import type { CodecOptions } from '../codecs/options.ts';
import type { BodyStream } from '../codecs/streaming/items.ts';
import type { Arrival } from '../connectors/listener/listener.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { FlowRequest } from '../engine/request.ts';

const noQuery = {};

export class HttpRequest implements FlowRequest {
  readonly headers: ValueObject;
  readonly query: ValueObject;
  readonly captures: FlowRequest['captures'];
  readonly path: string;
  readonly method: string;
  readonly receivedAt: number;
  bytes: Bytes = noBytes;
  stream: BodyStream | undefined;
  auth: ValueObject | undefined;
  readonly #options: CodecOptions;

  constructor({ request, path, query, captures }: Arrival, options: CodecOptions, now: number) {
    this.headers = request.headers as ValueObject;
    this.query = query === '' ? noQuery : parseQuery(query);
    this.captures = captures as FlowRequest['captures'];
    this.path = path;
    this.method = request.method ?? 'GET';
    this.receivedAt = now;
    this.#options = options;
  }

  readBody(): MaybePromise<Value> {
    return decodeBody(this.bytes, this.#options);
  }
}

/** Escapes that are not UTF-8 would silently become replacement characters. */
function parseQuery(query: string): ValueObject {
  try {
    for (const escapes of query.match(/(?:%[\da-f]{2})+/gi) ?? []) decodeURIComponent(escapes);
  } catch {
    throw new FormatError('The query is not valid percent-encoded UTF-8');
  }
  return parseForm(query);
}
