import { unescape } from 'node:querystring';

// What the clients of file servers have in common.

export const serverTimeout = 30_000;

/** The decoded path of a URL, less its first slash and any last one. */
export const pathIn = (url: URL) => unescape(url.pathname.slice(1)).replace(/(?<=.)\/$/, '');

/** `a/b` gives `a` and `a/b`. */
export function withParents(path: string): string[] {
  return path.split('/').map((_, depth, parts) => parts.slice(0, depth + 1).join('/'));
}
