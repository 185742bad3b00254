import { activemqConnector, rabbitmqConnector } from './connectors/brokers.ts';
import {
  amqp10Connector,
  kafkaConnector,
  kinesisConnector,
  pubsubConnector,
  sqsConnector,
} from './connectors/cloud.ts';
import { embeddedConnector } from './connectors/embedded.ts';
import { fileConnector, ftpConnector, sftpConnector } from './connectors/folders.ts';
import { httpConnector } from './connectors/http.ts';
import { listenerConnector } from './connectors/listener.ts';
import { databaseConnector, httpQueueConnector } from './connectors/plain-queues.ts';
import { mysqlConnector, postgresConnector } from './connectors/sql-server.ts';
import { sqliteConnector } from './connectors/sqlite.ts';
import type { ModelNode } from './model.ts';
import { object, tagged, type Fields, type ObjectShape, type Read, type Shape } from './shape.ts';

export const connectorTypes = {
  listener: listenerConnector,
  http: httpConnector,
  sqlite: sqliteConnector,
  mysql: mysqlConnector,
  postgres: postgresConnector,
  embedded: embeddedConnector,
  rabbitmq: rabbitmqConnector,
  activemq: activemqConnector,
  amqp10: amqp10Connector,
  kafka: kafkaConnector,
  sqs: sqsConnector,
  kinesis: kinesisConnector,
  pubsub: pubsubConnector,
  database: databaseConnector,
  'http-queue': httpQueueConnector,
  file: fileConnector,
  sftp: sftpConnector,
  ftp: ftpConnector,
};
export type ConnectorTypeName = keyof typeof connectorTypes;

export const connector = tagged('A system that flows talk to.', connectorTypes);
export type Connector = Read<typeof connector>;
export type ConnectorOf<Type extends ConnectorTypeName> = Extract<Connector, { type: Type }>;

/** The connectors that exist without being declared. A declaration of the same name replaces one. */
export const builtInConnectors = { api: 'listener', broker: 'embedded', db: 'sqlite' } as const;

/** What an environment says of a connector: just the fields that it writes. */
export type ConnectorOverride = ModelNode & { readonly type?: ConnectorTypeName };

function allOptional(shape: ObjectShape): ObjectShape {
  const fields = Object.entries(shape.fields).map(([name, field]) => [
    name,
    { ...field, required: false, default: undefined },
  ]);
  return object(shape.description, Object.fromEntries(fields) as Fields);
}

const overrideDescription = 'Fields to change. A new `type` replaces the whole connector.';
const everyField: Fields = Object.assign({}, ...Object.values(connectorTypes).map((type) => type.fields));

export const connectorOverride = {
  ...tagged(
    overrideDescription,
    Object.fromEntries(Object.entries(connectorTypes).map(([type, shape]) => [type, allOptional(shape)])),
  ),
  untyped: allOptional(object(overrideDescription, everyField)),
} as Shape as Shape<ConnectorOverride>;
