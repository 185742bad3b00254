import type { Bytes } from '../../../language/values/value.ts';
import type { Headers } from '../../engine/outgoing.ts';

/** One request to a service, ready to send. */
export interface Call {
  readonly method: string;
  readonly origin: string;
  /** Encoded, with its query. */
  readonly path: string;
  readonly headers: Headers;
  readonly body: Buffer | null;
}

export interface Answer {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Headers;
  /** Inflated. */
  readonly body: Bytes;
}

/** Names a call in the log. The query is left out, since it may hold a key. */
export function describeCall({ method, origin, path }: Call): string {
  return `${method} ${origin}${path.replace(/\?.*/s, '')}`;
}

export function withQuery(path: string, query: string): string {
  if (query === '') return path;
  return `${path}${path.includes('?') ? '&' : '?'}${query}`;
}

export function httpUrl(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base?.href);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}
