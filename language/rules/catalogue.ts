import type { Severity } from '../diagnostic.ts';

interface Entry {
  readonly severity: Severity;
  readonly explanation: string;
  /** A flow file that gives this code and no other error or warning. */
  readonly bad: string;
  /** The same file, corrected. */
  readonly good: string;
}

/** In `example`, `«a|b»` is `a` in the bad file and `b` in the good one. */
function entry(severity: Severity) {
  return (explanation: string, example: string): Entry => {
    const pick = (which: '$1' | '$2') => `${example.replace(/«([^|]*)\|([^»]*)»/g, which)}\n`;
    return {
      severity,
      explanation,
      get bad() {
        return pick('$1');
      },
      get good() {
        return pick('$2');
      },
    };
  };
}
const [error, warning, info, hint] = [entry('error'), entry('warning'), entry('info'), entry('hint')];

const flow = (...lines: string[]) => ['flows:', '  order:', ...lines.map((line) => `    ${line}`)].join('\n');
const post = 'trigger: { http: { method: POST, path: /orders } }';
const steps = (...lines: string[]) => flow(post, 'params: { id: text }', 'steps:', ...lines.map((line) => `  ${line}`));
const triggered = (trigger: string) => flow(`trigger: { ${trigger} }`, 'steps:', '  - log: Running');
const withCrm = (file: string) => `connectors:\n  crm: { type: http, url: "https://crm.example.com" }\n${file}`;

/** Every code that a YAML file can get. docs/reference/diagnostics.md is generated from it, and its examples are tests. */
export const catalogue = {
  'yaml-syntax': error(
    'The file is not YAML 1.2, or uses a tag or a second document. The rest of the file is still checked.',
    steps('- log: "Order received«|"»'),
  ),
  'unquoted-expression': error(
    'YAML would misread an unquoted value: `${…}` or `{name}` inside `{ }` or `[ ]`, a `: ` or ` #` inside an expression, or a leading `!` or `*`.',
    steps('- set: { ref: «${id}|"${id}"» }', '- log: ${ref}'),
  ),
  'missing-field': error(
    'A required field is left out, or a `call` gives no value for a required param.',
    triggered('http: { method: GET«|, path: /orders» }'),
  ),
  'unknown-field': error(
    'The key is not a field in this place. Keys of your own start with `x-`.',
    steps('- sql: select 1', '  «timout|timeout»: 5s'),
  ),
  'invalid-value': error(
    'The value is not one that the field takes, or cannot stand with the fields beside it.',
    triggered('http: { method: «FETCH|GET», path: /orders }'),
  ),
  'duplicate-name': error(
    'A key is given twice, two steps of a flow have one id, or two files declare the same name. The second is marked.',
    steps('- { id: note, log: One }', '- { id: «note|other», log: Two }'),
  ),
  'reserved-name': error(
    'A variable has the name of a built-in variable, a keyword or a constant.',
    flow(post, 'params: { «request|requestId»: text }'),
  ),
  'unknown-connector': error(
    'No file of the project declares the connector.',
    withCrm(steps('- http: { connector: «crn|crm», path: /orders, accept: 404 }')),
  ),
  'wrong-connector': error(
    "The connector's type does not suit this use, in some environment.",
    steps('- sql: { connector: «broker|db», query: select 1 }'),
  ),
  'unknown-auth': error(
    'No file of the project declares the auth.',
    `auth:\n  staff: { type: bearer, token: "\${env.STAFF_TOKEN}" }\n${triggered('http: { path: /orders, auth: «stuff|staff» }')}`,
  ),
  'unknown-param-set': error(
    'No file of the project declares the param set.',
    `paramSets:\n  paging: { page: integer }\n${flow(post, 'use: [«pages|paging»]')}`,
  ),
  'unknown-target': error(
    'A `goto`, `call` or test names a step or flow that does not exist. A `goto` reaches only the steps of its own list and the lists around it, and cannot leave a `split`, a branch or an async step.',
    steps('- { when: id == "0", goto: «don|done» }', '- log: Working', '- { id: done, log: Done }'),
  ),
  'excluded-target': error(
    'A `goto`, `call` or test names a step or flow that is excluded.',
    steps('- { when: id == "0", goto: done }', '- { id: done, log: Done«, exclude: true|» }'),
  ),
  'unknown-variable': error(
    'An expression names something that is not a param, a `set` name, a step id, a constant or a built-in variable. What is worked out when the project loads can use only constants and `env`.',
    steps('- log: Order ${«idd|id»}'),
  ),
  'unknown-function': error(
    "There is no such function. GLU.Ware's reserved words have a quick fix.",
    steps('- log: ${«URL_ENCODER|urlEncode»(id)}'),
  ),
  'wrong-arguments': error(
    'A function is given too few or too many arguments, or ones that it cannot use here.',
    steps('- log: ${replace(id, "-"«|, ""»)}'),
  ),
  'wrong-type': error(
    "The expression fails for every value, but null, that its variables' types allow.",
    steps('- when: length(id)«| > 0»', '  log: Has an id'),
  ),
  'expression-syntax': error('The expression cannot be read.', steps('- when: id «=|==» "0"', '  log: Zero')),
  'quoted-sql-value': error(
    'Each `${…}` in SQL is a bound parameter. Inside quotes it would be part of a text instead.',
    steps("- sql: select * from orders where id = «'${id}'|${id}»"),
  ),
  'path-param-mismatch': error(
    'A param is read from the path, or a test gives a path value, that the path does not capture.',
    flow(
      'trigger: { http: { method: GET, path: "/orders/{«key|id»}" } }',
      'params: { id: { type: text, from: path } }',
    ),
  ),
  'duplicate-route': error(
    'Two flows answer the same method and path on one listener. The names in braces make no difference.',
    `${flow(post)}\n  refund:\n    trigger: { http: { method: POST, path: /«orders|refunds» } }`,
  ),
  'body-on-get': error(
    'A GET or HEAD call has a body.',
    withCrm(steps('- http: { connector: crm, method: GET, «body|query»: { id: "${id}" }, accept: 404 }')),
  ),
  'schedule-and-startup': error(
    'A flow has both a `schedule` and a `startup` trigger.',
    triggered('schedule: { every: 1m }«, startup: true|»'),
  ),
  'zero-interval': error(
    "A schedule's `every` or `delay`, or a throttle's `per`, is 0.",
    triggered('schedule: { every: «0|1s» }'),
  ),
  'invalid-cron': error(
    'The cron pattern cannot be read or matches no date, or the time zone is not known.',
    triggered('schedule: { cron: 0 «25|23» * * * }'),
  ),
  'no-transaction': error(
    '`transaction: always-join` stands where no transaction is open, so it would fail.',
    steps('- sql: delete from drafts', '  transaction: «always-join|begin-or-join»'),
  ),
  'endless-loop': error(
    'No run can leave a loop of `goto`s, or a flow always leads back to itself.',
    steps('- { id: ask, sql: select 1 from jobs }', '- wait: 1s', '- { «|when: ask.count == 0, »goto: ask }'),
  ),
  'dead-letter-loop': error(
    'Dead letters go back, at once or by way of other queues, to the queue that they came from.',
    triggered('queue: { name: orders, deadLetter: orders«|.failed» }'),
  ),
  'not-imported': error(
    'An importer left a part that it could not translate.',
    steps('- «notImported: <logger message="Hello"/>|log: Hello»'),
  ),
  'unset-variable': warning(
    'A variable is read before any way through the flow sets it, so it is null.',
    steps('- «log: ${total}|set: { total: 1 }»', '- «set: { total: 1 }|log: ${total}»'),
  ),
  'unknown-member': warning(
    "An expression reads a field that `request`, `error` or a step's result never has.",
    steps('- { id: found, sql: select 1 }', '- log: ${found.«row|rows»}'),
  ),
  'unreachable-step': warning(
    'No run gets to the step. Of several in a row, the first is marked.',
    steps('- { «|when: id == "0", »stop: success }', '- log: Working'),
  ),
  'shadowed-handler': warning(
    'A handler above matches whenever this one does, and routes or stops. A `retry` or `set` is never shadowed, since those are tried first.',
    withCrm(
      steps(
        '- http: { connector: crm, path: /orders }',
        '  handlers:',
        '    - { status: «4xx|404», stop: success }',
        '    - { status: «404|4xx», stop: { error: REFUSED } }',
      ),
    ),
  ),
  'async-publish': warning(
    'The reply can leave before the message is stored, so a crash could lose an accepted message.',
    steps('- { publish: { topic: orders.new }«, async: true|» }'),
  ),
  'body-param-on-get': warning(
    'A param of a GET or HEAD flow is read from the body, which is the default. If that is meant, write `from: body`.',
    flow(
      'trigger: { http: { method: GET, path: /orders } }',
      'params: { page: «integer|{ type: integer, from: query }» }',
    ),
  ),
  'plain-secret': warning(
    'A password, token or key is written in the file. The quick fix moves it to `.env`.',
    `auth:\n  staff:\n    type: bearer\n    token: «s3cret|\${env.STAFF_TOKEN}»\n${triggered('http: { path: /orders, auth: staff }')}`,
  ),
  'leading-zero': warning(
    'An unquoted number starts with 0. Millrace keeps it as text, but other YAML tools drop the zeros.',
    flow(post, 'response:', '  body: { store: «007|"007"» }'),
  ),
  'unconsumed-queue': info(
    'No flow consumes an embedded queue that a step publishes to.',
    `${steps('- publish: { queue: «order|orders».new }')}\n  record:\n    trigger: { queue: { name: orders.new } }`,
  ),
  'async-despite-stop': info(
    "A top-level async step starts even when a handler's `goto` or `stop` skips it.",
    flow(
      post,
      'params: { id: text }',
      'handlers:',
      '  - { when: id == "0", stop: success }',
      'steps:',
      '  - { «|when: id != "0", »async: true, log: Auditing }',
    ),
  ),
  'no-status-handler': hint(
    'Nothing in an HTTP flow deals with a status of 400 or more from a call, so the caller would get a 502.',
    withCrm(
      steps(
        '- http: { connector: crm, path: /orders }«|\n        handlers:\n          - { status: 404, stop: { error: NOT_FOUND, status: 404 } }»',
      ),
    ),
  ),
  unused: hint(
    'Nothing uses a connector, auth, constant, param set, `set` variable, or flow with no trigger.',
    steps('- set: { total: 1 }', '- log: Total«| ${total}»'),
  ),
} satisfies Record<string, Entry>;

const about = (severity: Severity, explanation: string) => ({ severity, explanation });

/** The codes that only Enactor diagrams, and the files that refer to one, can get. They also get some of those above. */
export const diagramCatalogue = {
  'xml-syntax': about('error', 'The file is not well-formed XML. Nothing else in the diagram is checked until it is.'),
  'unknown-port': about('error', 'A connection or a flow names an input or output that the application does not have.'),
  'unknown-provider': about(
    'error',
    'A connection, a queue or millrace.yaml names a provider that the diagram does not have.',
  ),
  'illegal-connection': about(
    'error',
    'The connection is not one of the six kinds, or an `http` step names an output that leads to no web service.',
  ),
  'provider-not-allowed': about('warning', "The connection's provider is not among those that its queue lists."),
  'incomplete-connector': about('warning', 'A queue connector has a source and no target, or a target and no source.'),
  'undeclared-queue-variable': about('warning', "A queue's name uses a variable that the queue does not declare."),
  'connector-cycle': about(
    'warning',
    'Queue connectors bring messages back to the queue, on the same device, that they came from.',
  ),
  'unknown-property': about(
    'warning',
    'There is an enactor.xml, and it does not have a property that is read with no default.',
  ),
  unlinked: about('hint', "No connection leads to or from an item, or to a flow's input."),
  'unknown-factory': about('hint', "A provider's factory names no messaging system that Millrace knows."),
  'unmapped-credentials': about('hint', 'millrace.yaml gives no account for an `accountCredentialsId`.'),
};

export type Code = keyof typeof catalogue | keyof typeof diagramCatalogue;

const entryOf = (code: string) =>
  catalogue[code as keyof typeof catalogue] ?? diagramCatalogue[code as keyof typeof diagramCatalogue];

/** A rule has thrown. The file may be fine, so this blocks nothing. */
export const checkFailed = 'check-failed';

export function severityOf(code: string): Severity {
  return code === checkFailed ? 'warning' : entryOf(code).severity;
}

export function explanationOf(code: string): string {
  return code === checkFailed ? 'One of the checks could not finish.' : entryOf(code).explanation;
}
