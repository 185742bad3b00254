import { duration, integer, required, size, text, withDefault } from '../shape.ts';
import { connectorType, credentialFields, tls } from './connector-type.ts';

export const databaseConnector = connectorType(
  'queue',
  'Queues and topics in a table of a SQLite, MySQL or PostgreSQL database.',
  {
    url: required(
      text("`postgres://HOST/DATABASE`, `mysql://HOST/DATABASE`, or `sqlite:FILE` from the project's folder."),
    ),
    ...credentialFields,
    tls,
    maxConnections: withDefault(integer('How many connections may be open at a time.', { min: 1 }), 10),
    pollInterval: withDefault(duration('How often to look for messages that others have stored.'), '500ms'),
    lease: withDefault(duration('How long a consumer that has gone silent keeps its messages from others.'), '30s'),
  },
  '{ type: database, url: "sqlite:queues.sqlite" }',
);

export const httpQueueConnector = {
  ...connectorType(
    'queue',
    'The queues of another runner, over HTTP. With `listen`, the queues that this runner keeps and serves.',
    {
      url: text('Where the other runner listens, such as `https://HOST:39830`.'),
      listen: text('Where to serve, such as `http://127.0.0.1:39830`. The host 0.0.0.0 lets other machines in.'),
      ...credentialFields,
      tls,
      maxBodySize: withDefault(size('With `listen`, the largest message accepted.'), '32MB'),
    },
    '{ type: http-queue, url: "http://localhost:39830", username: till, password: "${env.QUEUE_PASSWORD}" }',
  ),
  exclusive: [{ fields: ['url', 'listen'] }],
};
