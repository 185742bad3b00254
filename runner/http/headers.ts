import type { Headers } from '../engine/outgoing.ts';

/** These describe the connection or the framing, which are the runner's business. */
const framing = /^(?:content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/i;

/** Adds a flow's headers as they go on the wire, where text past Latin-1 is UTF-8. */
export function addHeaders(target: Headers, headers: Headers): Headers {
  for (const name in headers) {
    const value = headers[name] ?? '';
    if (!framing.test(name)) target[name] = typeof value === 'string' ? wireText(value) : value.map(wireText);
  }
  return target;
}

/** The headers, and those of the defaults that they do not name in any letter case. */
export function withDefaults(headers: Headers, defaults: Headers): Headers {
  const names = Object.keys(headers);
  const kept = Object.entries(defaults).filter(([name]) => !names.some((own) => sameName(own, name)));
  return addHeaders(Object.fromEntries(kept), headers);
}

function wireText(text: string): string {
  return /[\u0100-\uFFFF]/.test(text) ? Buffer.from(text).toString('latin1') : text;
}

export function sameName(a: string, b: string): boolean {
  return a.length === b.length && a.toLowerCase() === b.toLowerCase();
}
