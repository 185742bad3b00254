import { Bytes } from '../../language/values/value.ts';
import type { EncodedReply } from '../engine/run-flow.ts';

/** An answer that the listener gives without running a flow. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: number, code: string, message: string, headers: Readonly<Record<string, string>> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  toReply(): EncodedReply {
    const { status, code, message, headers } = this;
    const json = JSON.stringify({ error: { code, message } });
    return { status, headers, body: new Bytes(Buffer.from(json), 'application/json') };
  }
}

export function unauthorized(message: string, challenge: string): Refusal {
  return new Refusal(401, 'UNAUTHORIZED', message, { 'www-authenticate': challenge });
}
