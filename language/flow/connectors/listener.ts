import { integer, list, name, size, text, withDefault } from '../shape.ts';
import { connectorType, tls } from './connector-type.ts';

export const listenerConnector = connectorType(
  'listener',
  'Listens for HTTP requests.',
  {
    host: withDefault(text('The address to listen on. 0.0.0.0 lets other machines in.'), '127.0.0.1'),
    port: withDefault(integer('The port; 0 picks a free one.', { max: 65_535 }), 8080),
    path: text('The common path, which goes before the path of each flow.'),
    auth: name('Who may call.', { uses: 'auth', direction: 'inbound' }),
    tls,
    cors: list('The origins whose web pages may call, or "*".', text('An origin.'), { orOne: true }),
    maxBodySize: withDefault(size('The largest body accepted. For a streamed body it caps each item.'), '32MB'),
  },
  '{ type: listener, port: 8081 }',
);
