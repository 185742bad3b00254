import { connector, dedupe, incomingFields } from '../common.ts';
import { choice, name, object, required, text, withDefault, type Read } from '../shape.ts';
import { httpMethods } from '../steps/http.ts';

export const httpTrigger = object(
  'Runs the flow for each HTTP request.',
  {
    method: withDefault(choice('The HTTP method.', [...httpMethods, 'ANY']), 'ANY'),
    path: required(text('The path. `{name}` captures a segment, and `{name*}` the rest.')),
    connector: withDefault(connector('listener', 'The listener.'), 'api'),
    ...incomingFields,
    auth: name("Who may call, or `none`. Default: the listener's.", { uses: 'auth', direction: 'inbound' }),
    dedupe,
  },
  { example: '{ method: POST, path: /orders }' },
);
export type HttpTrigger = Read<typeof httpTrigger>;

/** The names that a path captures, in order. */
export function capturesOf(path: string): string[] {
  if (!path.includes('{')) return [];
  return Array.from(path.matchAll(/(?<!\$)\{([^{}*]+)\*?\}/g), (match) => match[1] ?? '');
}
