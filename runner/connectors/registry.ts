import type { Connector, ConnectorOf, ConnectorTypeName } from '../../language/flow/connector.ts';
import { SetupError } from '../engine/failure.ts';
import type { Connection, ConnectorContext, OpenConnector } from './connection.ts';
import type { HttpClient } from './http/client.ts';
import type { Listener } from './listener/listener.ts';
import type { QueueConnector } from './queue/contract.ts';
import type { Database } from './sql/database.ts';

/** What a connector of each category is, once it is open. */
export interface ConnectionOf {
  listener: Listener;

  http: HttpClient;

  sql: Database;

  queue: QueueConnector;
}

/** A connector's module, and its client library, load only when a flow uses it. */
const implementations: {
  [Type in ConnectorTypeName]?: () => Promise<{ open: OpenConnector<ConnectorOf<Type>, Connection> }>;
} = {
  listener: () => import('./listener/listener.ts'),
  http: () => import('./http/client.ts'),
  sqlite: () => import('./sql/sqlite.ts'),
  mysql: () => import('./sql/mysql.ts'),
  postgres: () => import('./sql/postgres.ts'),
  embedded: () => import('./queue/embedded/connector.ts'),
  rabbitmq: () => import('./queue/rabbitmq/connector.ts'),
  activemq: () => import('./queue/activemq/connector.ts'),
  amqp10: () => import('./queue/amqp10/connector.ts'),
  kafka: () => import('./queue/kafka/connector.ts'),
  sqs: () => import('./queue/sqs/connector.ts'),
  kinesis: () => import('./queue/kinesis/connector.ts'),
  pubsub: () => import('./queue/pubsub/connector.ts'),
  database: () => import('./queue/database/connector.ts'),
  'http-queue': () => import('./queue/http-queue/connector.ts'),
  file: () => import('./queue/file.ts'),
  sftp: () => import('./queue/sftp/connector.ts'),
  ftp: () => import('./queue/ftp.ts'),
};

export async function openConnector(settings: Connector, context: ConnectorContext): Promise<Connection> {
  const implementation = await implementations[settings.type]?.();
  if (!implementation) throw new SetupError(`A ${settings.type} connector cannot be opened.`);
  return (implementation.open as OpenConnector<Connector, Connection>)(settings, context);
}
