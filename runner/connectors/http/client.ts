import type { ConnectorOf } from '../../../language/flow/connector.ts';
import { httpConnector } from '../../../language/flow/connectors/http.ts';
import { quantities } from '../../../language/flow/quantities.ts';
import { isSecretName } from '../../../language/flow/secret-name.ts';
import { SetupError } from '../../engine/failure.ts';
import type { Headers } from '../../engine/outgoing.ts';
import type { Send } from '../../http/outbound-auth.ts';
import type { Connection, OpenConnector } from '../connection.ts';
import { tlsOptions } from '../tls.ts';
import { httpUrl } from './call.ts';
import { Transport } from './transport.ts';

export interface HttpClient extends Connection {
  readonly base: URL | undefined;
  readonly headers: Headers;
  readonly send: Send;
}

export const open: OpenConnector<ConnectorOf<'http'>, HttpClient> = async (settings, context) => {
  const base = httpUrl(settings.url);
  if (!base)
    throw new SetupError(`The \`url\` of the connector \`${context.name}\` must be an http:// or https:// URL.`);
  const headers = Object.fromEntries((settings.headers ?? []).map(({ name, value }) => [name, value]));
  for (const [name, value] of Object.entries(headers)) if (isSecretName(name)) context.secrets.add(value);
  const { maxConnections, maxBodySize } = settings;
  const limits = { tls: await tlsOptions(settings.tls, context), maxConnections, maxBodySize };
  const transport = new Transport({ ...limits, origin: base.origin });
  if (!context.auth) return { base, headers, send: transport.send, close: () => transport.close() };

  const { signingIn } = await import('../../http/outbound-auth.ts');
  // The token server may be behind the connector's own authority or a public one.
  const ca = limits.tls?.ca && [limits.tls.ca, ...(await import('node:tls')).rootCertificates].join('\n');
  const forTokens = new Transport({ ...limits, tls: limits.tls && { ...limits.tls, ca }, origin: undefined });
  return {
    base,
    headers,
    send: await signingIn(context.auth, transport.send, forTokens.send, context),
    close: async () => void (await Promise.all([transport.close(), forTokens.close()])),
  };
};

let shared: HttpClient | undefined;

/** For steps with a `url` and no connector. Its idle connections close by themselves, and keep no process alive. */
export function anyOriginClient(): HttpClient {
  if (shared) return shared;
  const { maxConnections, maxBodySize } = httpConnector.fields;
  const transport = new Transport({
    origin: undefined,
    tls: undefined,
    maxConnections: Number(maxConnections?.default),
    maxBodySize: Number(quantities.size.parse(maxBodySize?.default ?? null)),
  });
  return (shared = { base: undefined, headers: {}, send: transport.send, close: () => transport.close() });
}
