import { boolean, choice, duration, list, map, required, size, text, withDefault } from '../shape.ts';
import { connectorType, credentialFields, tls } from './connector-type.ts';

const queuesOnly = { lacks: ['topics', 'replies'] } as const;

const group = withDefault(
  text('Runners of one group share the messages of a queue. Each group gets them all.'),
  'millrace',
);

const lease = withDefault(
  duration('How long the messages of a runner that has died stay with it. A living runner keeps extending it.'),
  '30s',
);

const messageSize = size("The largest message to send. Keep it within the broker's own limit.");
const maxMessageSize = withDefault(messageSize, '1MB');

const awsFields = {
  region: required(text('The AWS region, such as `eu-west-2`.')),
  url: text("An endpoint other than the region's own, such as that of an emulator."),
  accessKeyId: text("The access key. Without one, AWS's usual sources are tried: variables, profile, role."),
  secretAccessKey: text('The secret of `accessKeyId`.', { secret: true }),
  sessionToken: text('The token of a temporary access key.', { secret: true }),
};

export const amqp10Connector = connectorType(
  'queue',
  'Queues on an AMQP 1.0 broker, such as ActiveMQ, Artemis or RabbitMQ 4.',
  {
    url: required(text('`amqp://HOST:5672`, or `amqps://` for TLS.')),
    ...credentialFields,
    tls,
    maxMessageSize: withDefault(messageSize, '16MB'),
  },
  '{ type: amqp10, url: "amqp://localhost" }',
  { lacks: ['topics'] },
);

export const kafkaConnector = connectorType(
  'queue',
  'Queues that are Kafka topics, each read by a consumer group.',
  {
    url: required(text('`kafka://HOST:9092`, or `kafka+ssl://` for TLS.')),
    brokers: list('More brokers to try when the one in `url` is down.', text('`HOST:PORT`.')),
    ...credentialFields,
    mechanism: withDefault(
      choice('The SASL mechanism for `username` and `password`.', ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512']),
      'PLAIN',
    ),
    tls,
    group,
    groupIds: map(
      'For a topic, the consumer group to read it as, in place of `GROUP.TOPIC`.',
      text('The id of a consumer group.'),
    ),
    lease,
    spread: withDefault(
      boolean('Spreads messages with no key over all partitions. With false they keep their order, on the first.'),
      false,
    ),
    maxMessageSize,
  },
  '{ type: kafka, url: "kafka://localhost:9092", group: billing }',
  queuesOnly,
);

export const sqsConnector = connectorType(
  'queue',
  'Queues on Amazon SQS.',
  { ...awsFields, lease, maxMessageSize },
  '{ type: sqs, region: eu-west-2 }',
  queuesOnly,
);

export const kinesisConnector = connectorType(
  'queue',
  'Queues that are Amazon Kinesis data streams.',
  {
    ...awsFields,
    group,
    pollInterval: withDefault(duration('How often to look at a shard that had no new records.'), '1s'),
    keepHeaders: withDefault(
      boolean("Writes a message's id and headers in a line before its body. With false, a record is just the body."),
      true,
    ),
    maxMessageSize,
  },
  '{ type: kinesis, region: eu-west-2, group: billing }',
  queuesOnly,
);

export const pubsubConnector = connectorType(
  'queue',
  'Queues that are Google Cloud Pub/Sub topics, each read through a subscription.',
  {
    project: required(text('The id of the Google Cloud project.')),
    url: text('A regional endpoint, as `https://HOST`, or an emulator, as `http://HOST:PORT`.'),
    keyFile: text(
      "A service account's JSON key, from the project's folder. Without one, Application Default Credentials are used.",
    ),
    group,
    lease,
  },
  '{ type: pubsub, project: my-shop, group: billing }',
  queuesOnly,
);
