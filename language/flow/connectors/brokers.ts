import { choice, required, text, withDefault } from '../shape.ts';
import { connectorType, credentialFields, tls } from './connector-type.ts';

export const rabbitmqConnector = connectorType(
  'queue',
  'Queues and topics on a RabbitMQ broker.',
  {
    url: required(text('`amqp://HOST:5672/VHOST`, or `amqps://` for TLS.')),
    ...credentialFields,
    tls,
    queueType: withDefault(
      choice('The type of the queues that Millrace makes. One that exists is used as it is.', ['classic', 'quorum']),
      'classic',
    ),
  },
  '{ type: rabbitmq, url: "amqp://localhost" }',
);

export const activemqConnector = connectorType(
  'queue',
  'Queues and topics on an ActiveMQ Classic broker, over STOMP.',
  { url: required(text('`stomp://HOST:61613`, or `stomp+ssl://` for TLS.')), ...credentialFields, tls },
  '{ type: activemq, url: "stomp://localhost:61613" }',
);
