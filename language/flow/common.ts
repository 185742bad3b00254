import {
  boolean,
  computed,
  duration,
  integer,
  list,
  map,
  name,
  named,
  number,
  object,
  required,
  template,
  text,
  value,
  withDefault,
} from './shape.ts';
import type { ConnectorCategory, Model } from './shape.ts';
import type { Step } from './step.ts';

// Fields that several triggers, steps and connectors share.

export function steps(description: string) {
  return list(description, named<Step>('step'));
}

export function connector(category: ConnectorCategory, description: string) {
  return name(description, { uses: 'connector', category });
}

export function assignments(description: string) {
  return map(description, value('The new value.'), {
    keys: { declares: 'variable' },
    example: 'total: ${price * count}',
  });
}

export const status = (description: string) => computed(integer(description, { min: 200, max: 599 }));

const headers = map('Headers to send. One whose value is null is left out.', value('The value of the header.'), {
  example: 'X-Request-Id: ${uuid()}',
});

const contentTypes = [
  'application/json',
  'application/xml',
  'text/xml',
  'application/soap+xml',
  'application/atom+xml',
  'application/rss+xml',
  'application/x-www-form-urlencoded',
  'multipart/form-data',
  'text/csv',
  'text/plain',
  'application/octet-stream',
  'application/pdf',
  'application/jose',
];

const codecFields = {
  csv: object('Tunes how CSV is read and written.', {
    separator: text('The character between fields. Default: a comma.'),
    header: boolean('Whether the first row names the columns. Default: true.'),
    columns: list('The names of the columns, in order.', text('A column.')),
  }),
  xml: object('Tunes how XML is written.', {
    namespaces: map('The namespace of each prefix.', text('A namespace URI.')),
  }),
};

/** For whatever reads a body. */
export const incomingFields = {
  contentType: text('Reads every body as this content type, whatever it says that it is.', {
    suggestions: contentTypes,
  }),
  ...codecFields,
};

/** For whatever writes a body. */
export const outgoingFields = {
  headers,
  contentType: template('How the body is written. Default: JSON for a list or object, plain text for text.', {
    suggestions: contentTypes,
  }),
  body: value('What to send. In a body given as text, each `${…}` is escaped for the content type.'),
  ...codecFields,
};
export type OutgoingFields = Model<typeof outgoingFields>;

export const backoffFields = {
  backoff: withDefault(number('What the delay is multiplied by after each try.'), 1),
  maxDelay: duration('The longest that the delay grows.'),
};

export const dedupe = object(
  'Handles a key only once: a repeat is acknowledged, or gets the stored response, without a run.',
  {
    key: required(value('What makes a request the same as an earlier one. It is worked out after `params`.')),
    for: withDefault(duration('How long a key is remembered.'), '1d'),
  },
  { example: 'key: ${id}' },
);
