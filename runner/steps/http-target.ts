import { compileText } from '../../language/expression/compile.ts';
import { spanOf } from '../../language/flow/model.ts';
import type { Step } from '../../language/flow/step.ts';
import { partsOf, type Template } from '../../language/flow/template.ts';
import { percentEncode } from '../../language/formats/form.ts';
import { httpUrl, withQuery } from '../connectors/http/call.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { internalFailure } from '../engine/failure.ts';
import { setupErrorAt } from '../engine/place.ts';

type Http = NonNullable<Step['http']>;

/** Where a call goes. The path and query are encoded. */
export interface Target {
  readonly origin: string;
  readonly path: string;
  readonly query: string;
  /** From a user name and password in the URL. */
  readonly authorization: string | undefined;
}

export function compileTarget(fields: Http, base: URL | undefined, context: CompileContext): Compiled<Target> {
  if (fields.url) return compileUrl(fields.url, base, context);
  if (!base) throw setupErrorAt(fields.$file, spanOf(fields), 'An `http` step needs a `connector` or a `url`.');
  const root = targetOf(base);
  if (!fields.path) return () => root;
  const pathOf = context.text(fields.path, percentEncode);
  const folder = root.path.replace(/\/$/, '');
  const under = (written: string): Target => {
    const [, path = '', query = ''] = /^\/?([^?#]*)\??([^#]*)/.exec(encodeStrays(withoutClimbing(written))) ?? [];
    const isBare = path === '' && !written.startsWith('/');
    return { ...root, path: isBare ? root.path : `${folder}/${path}`, query: joinQueries(root.query, query) };
  };
  if (fields.path.kind !== 'constant') return (frame) => under(pathOf(frame));
  let fixed: Target | undefined;
  return (frame) => (fixed ??= under(pathOf(frame)));
}

function compileUrl(template: Template, base: URL | undefined, context: CompileContext): Compiled<Target> {
  const parts = partsOf(template);
  const startOf = compileText(parts.slice(0, 1), context.resolve);
  const restOf = compileText(parts.slice(1), context.resolve, percentEncode);
  return (frame) => {
    const text = withoutClimbing(startOf(frame) + restOf(frame));
    const url = httpUrl(text, base);
    if (!url) throw internalFailure(`The \`url\` is not an http:// or https:// URL: ${text.replace(/\?.*/s, '')}`);
    // The connector's credentials must not go anywhere else.
    if (base && url.origin !== base.origin) {
      throw internalFailure(`The \`url\` goes to ${url.origin}, but its connector is for ${base.origin}.`);
    }
    return targetOf(url, base);
  };
}

export function targetOf(url: URL, base = url): Target {
  const { username, password } = url.username ? url : base;
  // `unescape` gives the bytes that the escapes spell, and leaves a stray `%` alone.
  const authorization = username ? `Basic ${btoa(unescape(`${username}:${password}`))}` : undefined;
  return { origin: url.origin, path: url.pathname, query: url.search.slice(1), authorization };
}

/** Percent-encoding cannot protect a segment of dots, since servers read `%2E` as a dot. */
export function withoutClimbing(text: string): string {
  if (!/^(?:[^?#]*[/\\])?(?:\.|%2e){1,2}(?:[/\\?#]|$)/i.test(text)) return text;
  throw internalFailure('A path cannot have `.` or `..` as a segment.');
}

/** Encodes what the flow's author wrote but a URL cannot hold, such as spaces and accents. */
function encodeStrays(text: string): string {
  return text.replace(/[^!#-;=?-[\]_a-z~]+|%(?![\da-fA-F]{2})/g, percentEncode);
}

function joinQueries(first: string, second: string): string {
  return first && second ? `${first}&${second}` : first || second;
}

export function pathAndQuery({ path, query }: Target, more: string): string {
  return withQuery(path, joinQueries(query, more));
}
