import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import type { QueueConnector } from '../contract.ts';
import { serverAddress } from '../server-address.ts';

const schemes = { http: { port: 80 }, https: { port: 443, secure: true } } as const;

export async function open(settings: ConnectorOf<'http-queue'>, context: ConnectorContext): Promise<QueueConnector> {
  const owner = `The connector \`${context.name}\``;
  const url = settings.listen ?? settings.url;
  if (url === undefined)
    throw new SetupError(`${owner} needs a \`url\` to send to, or \`listen\` to serve its queues.`);
  const address = await serverAddress({ ...settings, url }, schemes, context);
  const { username, password } = address;
  // An empty one is most likely a variable that is not set, and it would let anyone in.
  if (!username || !password) throw new SetupError(`${owner} needs a \`username\` and a \`password\`.`);
  const endpoint = { ...address, username, password, path: address.url.pathname.replace(/\/$/, '') };
  return settings.listen === undefined
    ? (await import('./client.ts')).openClient(endpoint, context)
    : (await import('./server.ts')).openServer(endpoint, settings.maxBodySize, context);
}
