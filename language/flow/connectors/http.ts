import { integer, map, name, required, size, text, withDefault } from '../shape.ts';
import { connectorType, tls } from './connector-type.ts';

export const httpConnector = connectorType(
  'http',
  'An HTTP service to call.',
  {
    url: required(text('The base URL.')),
    headers: map('Headers to send with each call.', text('The value of the header.')),
    auth: name('How to sign in.', { uses: 'auth', direction: 'outbound' }),
    tls,
    maxConnections: withDefault(integer('How many connections may be open at a time.', { min: 1 }), 200),
    maxBodySize: withDefault(size('The largest answer accepted, also once it is inflated.'), '32MB'),
  },
  '{ type: http, url: "https://example.com" }',
);
