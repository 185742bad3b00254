import { NodeHttpHandler } from '@smithy/node-http-handler';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { messageOf, SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';

type Settings = ConnectorOf<'sqs' | 'kinesis'>;

/** The settings of an SDK client. The SDK itself retries throttled requests and server faults. */
export function awsConfig(
  { region, url, accessKeyId, secretAccessKey, sessionToken }: Settings,
  context: ConnectorContext,
) {
  const owner = `the connector \`${context.name}\``;
  if (url !== undefined && !/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new SetupError(`The \`url\` of ${owner} must be like https://HOST.`);
  const hasKey = accessKeyId !== undefined && secretAccessKey !== undefined;
  if (!hasKey && (accessKeyId ?? secretAccessKey ?? sessionToken) !== undefined)
    throw new SetupError(`Give ${owner} both \`accessKeyId\` and \`secretAccessKey\`, or neither.`);
  context.secrets.add(secretAccessKey ?? null);
  context.secrets.add(sessionToken ?? null);
  // Each long poll holds a socket, so a cap on sockets could starve the sends.
  const agent = { maxSockets: Infinity };
  return {
    region,
    endpoint: url,
    credentials: hasKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
    // HTTP/1.1: Kinesis needs HTTP/2, its client's default, only for enhanced fan-out.
    requestHandler: new NodeHttpHandler({
      connectionTimeout: 10_000,
      socketTimeout: 30_000,
      httpAgent: agent,
      httpsAgent: agent,
    }),
  };
}

export function awsPlace(service: string, { region, url }: Settings): string {
  return url ? `${service} at ${new URL(url).host}` : `${service} in ${region}`;
}

export const isNamed = (error: unknown, names: RegExp) => error instanceof Error && names.test(error.name);

/** For `catch`: gives nothing for these errors, and throws the others. */
export function ignoring(names: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!isNamed(error, names)) throw error;
    return undefined;
  };
}

const badCredentials =
  /^(?:InvalidClientTokenId|UnrecognizedClient|SignatureDoesNotMatch|InvalidSignature|IncompleteSignature|InvalidSecurity|ExpiredToken)/;

/** Judges a request for something that need not exist. A role may well be denied it, and still use its own queues. */
export async function checkAws(request: Promise<unknown>, missing: RegExp): Promise<void> {
  await request
    .catch(ignoring(missing))
    .catch(ignoring(/^AccessDenied/))
    .catch((error: unknown) => {
      if (isNamed(error, badCredentials)) throw new SetupError(`it refused the access key (${messageOf(error)})`);
      if (isNamed(error, /^CredentialsProviderError$/))
        throw new SetupError(
          'no AWS credentials were found. Set `accessKeyId` and `secretAccessKey`, or give it a role',
        );
      throw error;
    });
}
