import { connector } from './common.ts';
import {
  boolean,
  choice,
  duration,
  integer,
  list,
  literal,
  map,
  name,
  object,
  required,
  text,
  withDefault,
  type Read,
} from './shape.ts';
import { httpMethods } from './steps/http.ts';

const verbatim = (description: string) => text(description, { verbatim: true });
const pairs = (description: string) => map(description, literal('The value.'));
const byStep = { keys: { uses: 'step' } } as const;

const content = {
  headers: pairs('The headers.'),
  contentType: verbatim('The content type. Default: JSON for a list or object, plain text for text.'),
  body: literal('The body. Text is the raw bytes.'),
};

const request = object('What the flow is sent.', {
  ...content,
  query: pairs('The query parameters.'),
  path: pairs('The value of each `{name}` in the path.'),
  method: choice("The HTTP method. Default: the trigger's.", httpMethods),
  correlationId: verbatim("A message's correlation id."),
  replyTo: verbatim("The queue for a message's response."),
  fileName: verbatim("A message's file name."),
  auth: object('Who has signed in, as `request.auth` gives it. A test checks no credentials.', {
    user: verbatim('The user.'),
    claims: literal("The token's claims."),
  }),
});

const mock = object("What one call gets in place of the step's I/O.", {
  status: integer('The HTTP status. Default: 200.', { min: 200, max: 599 }),
  ...content,
  rows: list('The rows of an `sql` step.', literal('A row.')),
  count: integer('The `count` of an `sql` step. Default: the number of rows.'),
  delay: duration('How long the call takes, in virtual time.'),
  fail: choice('The kind of failure. `timeout` takes the whole timeout, and the others no time.', [
    'timeout',
    'connection',
    'constraint',
    'sql',
  ]),
  sent: boolean('With `fail: connection`, true means that the connection was lost after the request had left.'),
});

const sent = object('What one attempt sent. Only what is named is checked.', {
  method: verbatim('The HTTP method.'),
  path: verbatim('The path, encoded.'),
  query: pairs('The query parameters.'),
  headers: content.headers,
  body: content.body,
});

const expect = object('What must hold once all flows are at rest.', {
  status: integer("The status of the flow's last run."),
  error: verbatim("The error code of the flow's last run."),
  body: literal('The whole body of the response. Text is compared with the bytes sent.'),
  bodyIncludes: literal('Parts that the body must have.'),
  headers: pairs('Headers that the response must have.'),
  variables: pairs('Variables at the end of the run.'),
  calls: map('How many attempts each step made, in all flows.', integer('The number of attempts.'), byStep),
  sent: map('What each attempt of a step sent.', list('The attempts, in order.', sent, { orOne: true }), byStep),
  queues: map('The bodies left on each queue.', list('The bodies, in order.', literal('A body.')), {
    keys: { uses: 'queue', to: 'inspect' },
  }),
  sql: object('The rows that a query gives.', {
    connector: withDefault(connector('sql', 'The database.'), 'db'),
    query: required(verbatim('The query.')),
    rows: required(list('The rows.', literal('A row.'))),
  }),
  elapsed: duration('Virtual time until the response, or until rest for a queue flow.'),
});

export const flowTest = object(
  'A test of one flow, on fresh embedded queues and databases and a virtual clock.',
  {
    description: verbatim('A note for readers.'),
    flow: required(name('The flow to test.', { uses: 'flow' })),
    request,
    requests: list('Requests, each sent once the one before is at rest.', request),
    mocks: map(
      'What steps get in place of their I/O, by step id.',
      list('One for each call; the last repeats.', mock, { orOne: true }),
      byStep,
    ),
    env: map('Environment variables.', verbatim('The value.')),
    now: verbatim('The time at which the test starts, in ISO 8601.'),
    expect,
  },
  { exclusive: [{ fields: ['request', 'requests'] }] },
);
export type FlowTest = Read<typeof flowTest>;
