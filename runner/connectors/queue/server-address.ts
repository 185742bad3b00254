import { unescape as unescaped } from 'node:querystring';
import { SetupError } from '../../engine/failure.ts';
import type { ConnectorContext } from '../connection.ts';
import { tlsOptions, type TlsOptions } from '../tls.ts';

export interface ServerSettings {
  readonly url: string;
  readonly username?: string;
  readonly password?: string;
  readonly tls?: Parameters<typeof tlsOptions>[0];
}

export interface ServerAddress {
  readonly url: URL;
  readonly host: string;
  readonly port: number;
  readonly username: string | undefined;
  readonly password: string | undefined;
  /** Present if, and only if, the URL's scheme asks for TLS. */
  readonly tls: TlsOptions | undefined;
}

/** Each scheme that a connector takes, with its usual port. */
export type Schemes = Readonly<Record<string, { readonly port: number; readonly secure?: true }>>;

/** Reads `url`, `username`, `password` and `tls`. The fields override what the URL holds. */
export async function serverAddress(
  settings: ServerSettings,
  schemes: Schemes,
  context: ConnectorContext,
): Promise<ServerAddress> {
  const url = URL.parse(settings.url);
  const scheme = url?.hostname && new Map(Object.entries(schemes)).get(url.protocol.slice(0, -1));
  const examples = (names: string[]) => names.map((name) => `${name}://HOST`).join(' or ');
  const owner = `The \`url\` of the connector \`${context.name}\``;
  if (!url || !scheme) throw new SetupError(`${owner} must be like ${examples(Object.keys(schemes))}.`);
  if (settings.tls && !scheme.secure) {
    const secure = Object.keys(schemes).filter((name) => schemes[name]?.secure);
    throw new SetupError(`${owner} would not use its \`tls\`. Write ${examples(secure)}.`);
  }
  const password = settings.password ?? (unescaped(url.password) || undefined);
  context.secrets.add(password ?? null);
  return {
    url,
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || scheme.port),
    username: settings.username ?? (unescaped(url.username) || undefined),
    password,
    tls: scheme.secure && ((await tlsOptions(settings.tls, context)) ?? { rejectUnauthorized: true }),
  };
}
