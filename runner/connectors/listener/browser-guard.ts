import type { IncomingMessage, ServerResponse } from 'node:http';
import { Refusal } from '../../http/refusal.ts';
import { isLoopback } from '../loopback.ts';

/**
 * Applies `cors`, and keeps web pages from driving a listener that only this machine can reach.
 * The guard throws a `Refusal`, or gives true if it has answered a preflight itself.
 */
export function browserGuard(host: string, cors: readonly string[] = []) {
  const isLocal = isLoopback(host);
  const origins = new Set(cors.map((origin) => origin.toLowerCase().replace(/\/$/, '')));
  return ({ headers, method }: IncomingMessage, response: ServerResponse): boolean => {
    const { origin } = headers;
    if (isLocal && headers.host !== undefined && !isLoopback(headers.host)) {
      throw forbidden("The Host is not this machine. To let others in, set the listener's `host` to 0.0.0.0.");
    }
    if (origins.size > 0) response.setHeader('vary', 'Origin');
    if (origin === undefined) {
      // A page's images, scripts and frames come with no Origin.
      const embedded = headers['sec-fetch-site']?.endsWith('-site') && headers['sec-fetch-dest'] !== 'document';
      if (isLocal && embedded && !origins.has('*')) throw forbidden('A page from another site may not call this.');
      return false;
    }
    if (!origins.has('*') && !origins.has(origin)) {
      if (!isLocal || origin.replace(/^https?:\/\//, '') === headers.host) return false;
      throw forbidden("A page from this origin may not call. To allow it, add it to the listener's `cors`.");
    }
    response.setHeader('access-control-allow-origin', origins.has('*') ? '*' : origin);
    response.setHeader('access-control-expose-headers', '*');
    const wanted = headers['access-control-request-method'];
    if (method !== 'OPTIONS' || wanted === undefined) return false;
    response.writeHead(204, {
      'access-control-allow-methods': wanted,
      'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
      'access-control-max-age': '600',
    });
    response.end();
    return true;
  };
}

function forbidden(message: string): Refusal {
  return new Refusal(403, 'FORBIDDEN', message);
}
