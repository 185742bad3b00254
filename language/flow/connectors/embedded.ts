import { connectorType } from './connector-type.ts';

export const embeddedConnector = connectorType(
  'queue',
  'Durable queues and topics, kept in the data folder.',
  {},
  '{ type: embedded }',
);
