import fs from 'node:fs/promises';
import { resolve } from 'node:path';
import { PubSub, v1 } from '@google-cloud/pubsub';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import { serverAddress } from '../server-address.ts';
import { retrying } from '../service/service.ts';

/** gRPC's status codes. */
export const status = {
  invalidArgument: 3,
  deadlineExceeded: 4,
  notFound: 5,
  alreadyExists: 6,
  denied: 7,
  unauthenticated: 16,
} as const;
/** CANCELLED, RESOURCE_EXHAUSTED, ABORTED, INTERNAL and UNAVAILABLE. */
const passing = [1, 8, 10, 13, 14];

/** The client's own retries go on for minutes, long after a flow has given up. */
export const once = { retry: null, timeout: 10_000 };

export const hasStatus = (error: unknown, ...codes: number[]) => codes.includes((error as { code: number }).code);

export function call<T>(request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return retrying(request, (error) => !signal?.aborted && hasStatus(error, ...passing));
}

export function ignoring(...codes: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, ...codes)) throw error;
    return undefined;
  };
}

export interface Clients {
  readonly publisher: v1.PublisherClient;
  readonly subscriber: v1.SubscriberClient;
  readonly description: string;
}

const schemes = { https: { port: 443, secure: true }, http: { port: 8085 } } as const;

export async function clientsFor(
  { project, url, keyFile }: ConnectorOf<'pubsub'>,
  context: ConnectorContext,
): Promise<Clients> {
  const address = url === undefined ? undefined : await serverAddress({ url }, schemes, context);
  const apiEndpoint = address && `${address.url.hostname}:${address.port}`;
  if (address && !address.tls && keyFile !== undefined)
    throw new SetupError(
      `The \`url\` of the connector \`${context.name}\` would not use its \`keyFile\`. Write https://HOST.`,
    );
  const credentials = keyFile === undefined ? undefined : await readKey(keyFile, context);
  const pubsub = new PubSub({ projectId: project, apiEndpoint, emulatorMode: address && !address.tls, credentials });
  const config = (await pubsub.getClientConfig()) as ConstructorParameters<typeof v1.PublisherClient>[0];
  return {
    publisher: new v1.PublisherClient(config),
    subscriber: new v1.SubscriberClient(config),
    description: apiEndpoint ? `Pub/Sub at ${apiEndpoint}` : `Pub/Sub in ${project}`,
  };
}

async function readKey(file: string, { name, projectFolder, secrets }: ConnectorContext) {
  const owner = `The \`keyFile\` of the connector \`${name}\``;
  const bytes = await fs.readFile(resolve(projectFolder, file)).catch(({ code }: NodeJS.ErrnoException) => {
    throw new SetupError(`${owner} cannot be read (${code}).`);
  });
  // The parser's own message would quote the key.
  const key = await new Response(bytes).json().catch(() => undefined);
  const { client_email, private_key } = (key ?? {}) as Record<string, unknown>;
  if (typeof client_email !== 'string' || typeof private_key !== 'string')
    throw new SetupError(`${owner} is not the JSON key of a service account.`);
  secrets.add(private_key);
  return { client_email, private_key };
}
