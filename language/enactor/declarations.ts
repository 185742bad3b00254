import { list, map, name, object, required, text, value } from '../flow/shape.ts';
import { consumerFields } from '../flow/triggers/queue.ts';

// What flows and millrace.yaml may say about a diagram.

const verbatim = { verbatim: true } as const;

export const enactorSettings = object(
  'An Enactor connection diagram that this project runs.',
  {
    diagram: required(text("The diagram's XML file, from the project's folder.", verbatim)),
    extensions: list(
      'Diagrams that hold only changes. They are searched in order, before `diagram`.',
      text('An XML file.', verbatim),
    ),
    properties: text('The enactor.xml to read. Default: the one beside the diagram.', verbatim),
    providers: map(
      'The connector behind each provider or web service, by its id. All others are simulated.',
      name('A queue connector, or an `http` connector for a web service.', { uses: 'connector' }),
      { example: 'HttpBackOffice: backOffice' },
    ),
    credentials: map(
      'The account behind each `accountCredentialsId`, for the providers that are mapped.',
      object('An account.', {
        url: text("Overrides the endpoint's URL."),
        username: text('The user to sign in as.'),
        password: text('The password.', { secret: true }),
      }),
    ),
  },
  { example: 'diagram: estate.xml' },
);

const { connector: _connector, holder: _holder, ...consuming } = consumerFields;

export const inputTrigger = object(
  "Runs the flow, in a transaction, for each message that the Enactor diagram links to an application's input.",
  {
    application: required(text('The `processId` of the application.', verbatim)),
    name: required(text('One of its inputs, or of its inbound queues.', verbatim)),
    variables: map("Values for the `#{…}` in the queue's name.", text('The value.')),
    ...consuming,
  },
  { example: '{ application: Ledger, name: Sales }' },
);

export const outputFields = {
  output: text(
    "An output in the Enactor diagram: `Application.NAME`, or just `NAME` in a flow on one of that application's inputs.",
    verbatim,
  ),
  variables: map("With `output`, values for the `#{…}` in a queue's name or an endpoint.", value('The value.')),
};
