import { assertMarks, steps } from './checking.ts';

const flows = (...lines) => `flows:\n${lines.map((line) => `  ${line}\n`).join('')}`;
const call = 'http: { url: "http://localhost/a" }';

function cases(title, table) {
  describe(title, () => {
    for (const [name, marked] of Object.entries(table)) it(name, () => assertMarks(marked));
  });
}

cases('where a fault is reported', {
  'a comment raises nothing': steps('# url: ${missing}', '- log: Hi # ${missing}'),
  'once, at an anchor that is used twice': `x-step: &step\n  log: Hi\n  «unknown-field|timout»: 1s\n${steps('- *step', '- <<: *step')}`,
  'once, for a name under an anchor in two flows': flows(
    'a: { steps: &s [log: "${«unknown-variable|x»}"] }',
    'b: { steps: *s }',
  ),
  'on the second of two keys': steps('- log: One', '  «duplicate-name|log»: Two'),
  'after an emoji, in UTF-16 units': steps('- log: "😀 \\u00e9\\n ${«unknown-variable|nope»}"'),
  'inside a folded block, with CRLF': steps('- log: >', '    One', '', '    two ${«unknown-variable|nope»}').replaceAll(
    '\n',
    '\r\n',
  ),
  'on the item that lacks a field': steps(`- ${call}`, '  handlers:', '    - «missing-field|status»: 404'),
  'nothing in an excluded step': steps('- { exclude: true, log: "${nope +}", wat: 007, goto: nowhere }'),
  'nothing in an excluded flow': flows('a: { exclude: true, trigger: { http: {} }, steps: [goto: b] }'),
});

cases('one mistake gives one diagnostic, and hides no other', {
  'a misspelt params': flows(
    'a:',
    '  «unknown-field|parms»: { id: text }',
    '  steps: [log: "${id} ${«unknown-variable|other»}"]',
  ),
  'a param of no known type': flows('a:', '  params: { id: «invalid-value|txt» }', '  steps: [log: "${id}"]'),
  'a connector of no known type': `connectors:\n  crm: { type: «invalid-value|htp» }\n${steps('- http: { connector: crm }')}`,
  'a misspelt connectors': `«unknown-field|conectors»:\n  crm: { type: http }\n${steps('- http: { connector: crm }')}`,
  'a misspelt when': steps('- «unknown-field|wen»: id == "1"', '  stop: success', '- log: On'),
  'a misspelt target': steps('- goto: «unknown-target|revew»', '- stop: success', '- { id: review, log: Hi }'),
  'a misspelt goto': steps(
    '- { when: id == "1", «unknown-field|got»: review }',
    '- stop: success',
    '- { id: review, log: Hi }',
  ),
  'a faulty condition on the way out of a loop': steps(
    '- { id: top, when: id «expression-syntax|and» 1, stop: success }',
    '- goto: top',
  ),
  'an unknown param set': flows('a: { use: «unknown-param-set|paging», steps: [log: "${page}"] }'),
  'a half-typed key': steps('- publish:', '    «yaml-syntax|que»', '    body: hi', '- log: ${«unknown-variable|nope»}'),
  'an unclosed brace': steps('- http: «yaml-syntax|{» connector: cr', '- log: ${«unknown-variable|nope»}'),
  'an unclosed quote': steps('- log: «yaml-syntax|"»Hello', '- log: "${«unknown-variable|nope»}"'),
  'an unclosed expression': steps('- log: «expression-syntax|${id»', '- log: ${«unknown-variable|nope»}'),
  'an unquoted expression, which still declares': steps(
    '- set: { a: «unquoted-expression|${id}» }',
    '- log: ${a} ${«unknown-variable|nope»}',
  ),
  'a line that is indented too far': steps(
    '- log: Hi',
    '    «yaml-syntax|set»: { a: 1 }',
    '- log: ${a} ${«unknown-variable|nope»}',
  ),
  'a zero where no text will do': steps('- split: { over: [1], parallel: «invalid-value|02» }'),
});

cases('variables', {
  'set on one way is enough': steps('- { when: id == "1", set: { a: 1 } }', '- log: ${a}'),
  'set by an earlier turn of a loop': steps(
    '- { id: top, set: { n: "${(n ?? 0) + 1}" } }',
    '- { when: n < 3, goto: top }',
  ),
  'set by an earlier try': steps(
    `- ${call}`,
    '  set: { n: "${(n ?? 0) + 1}" }',
    '  handlers: [{ when: n < 3, retry: { count: 3 } }]',
  ),
  'params are top down': `flows:
  a:
    trigger: { http: { method: POST, path: /a } }
    params:
      early: { type: text, default: "\${«unset-variable|middle»}" }
      middle: text
      late: { type: text, default: "\${middle}" }
`,
  'set is top down': steps('- set: { a: "${«unset-variable|b»}", b: 1, c: "${b}" }'),
  'skipped by a goto': steps(
    '- goto: end',
    '- { «unreachable-step|set»: { a: 1 } }',
    '- { id: end, log: "${«unset-variable|a»}" }',
  ),
  'a step reads its own result only after its work': steps(
    '- { id: q, sql: "select ${«unset-variable|q».count}", set: { n: "${q.count}" } }',
  ),
  "a split's item keeps its variables": steps(
    '- split: { over: [1], steps: [set: { a: "${item + index}" }], collect: "${a}" }',
    '- log: ${«unset-variable|a»} ${«unset-variable|item»}',
  ),
  'branches are merged, but do not see each other': steps(
    '- fanOut: { branches: [set: { a: 1 }, log: "${«unset-variable|a»}"] }',
    '- log: ${a}',
  ),
  'an async step keeps its variables': steps('- { async: true, set: { a: 1 } }', '- log: ${«unset-variable|a»}'),
  'error and last': steps(
    '- log: ${«unset-variable|error».code} ${«unset-variable|last»}',
    `- ${call}`,
    '  handlers: [{ on: error, set: { e: "${error.code}" } }]',
    '- log: ${e} ${last.body}',
  ),
  'onError and the error response see everything': `${steps('- set: { a: 1 }')}    onError: [log: "\${a} \${error.kind}"]\n    response: { error: { body: "\${a} \${error.code}" } }\n`,
  "a group's failure handler sees what its steps set": steps(
    '- steps: [set: { a: 1 }, stop: { error: NO }]',
    '  handlers: [{ on: stop, steps: [log: "${a}"] }]',
    '- log: On',
  ),
  'a lambda declares its own': steps('- log: ${map([1], x => x + «unknown-variable|y»)}'),
  'only constants at load': `constants: { a: "\${«unknown-variable|b»}", b: 1, c: "\${b}\${env.X}" }\n${steps('- split: { over: a, delimiter: "${«unknown-variable|id»}" }')}`,
  'a constant cannot be overwritten': `constants: { rate: 1 }\n${steps('- set: { «reserved-name|rate»: 2, «reserved-name|in»: 3 }')}`,
  'from a param set and the path': `paramSets: { paging: { page: integer } }\n${flows('a:', '  trigger: { http: { path: "/{shop}" } }', '  use: paging', '  steps: [log: "${shop} ${page + 1}"]')}`,
  'in the default of a param set, for each flow that uses it': `constants: { most: 9 }
paramSets:
  paging: { size: { type: integer, default: "\${request.query.n ?? usual ?? most}" } }
  fixed: { size: integer }
${flows(
  'lacks: { trigger: { http: { path: /a } }, use: «unknown-variable|paging», steps: [log: "${size}"] }',
  'has: { trigger: { http: { path: "/b/{usual}" } }, use: paging, steps: [log: "${size} ${usual}"] }',
  'replaces: { trigger: { http: { path: /c } }, use: paging, params: { size: integer }, steps: [log: "${size}"] }',
  'replacesBySet: { trigger: { http: { path: /d } }, use: [paging, fixed], steps: [log: "${size}"] }',
)}`,
  'only from an excluded step': steps(
    '- { id: old, exclude: true, sql: select 1 }',
    '- log: ${«unknown-variable|old».rows}',
  ),
  'fields that are never there': steps('- log: ${request.«unknown-member|header».a} ${request.body.any}'),
});

cases('types', {
  'of a param': steps('- { when: «wrong-type|id», log: Hi }'),
  'through set, a result and a split': steps(
    '- { id: q, sql: select 1, set: { all: "${q.rows}" } }',
    '- log: ${«wrong-type|all» * 2}',
    '- split: { over: [true], steps: [log: "${«wrong-type|item» + 1}"] }',
  ),
  'unknown when the ways disagree': steps('- set: { a: [1] }', '- set: { a: 1 }', '- log: ${a * 2}'),
  'raw in SQL': steps('- sql: select ${«wrong-arguments|raw(id)»}'),
});

cases('ways through a flow', {
  'every choice stops': steps(
    '- choose: [{ when: id == "1", steps: [stop: success] }, steps: [stop: success]]',
    '- «unreachable-step|log»: A',
    '- steps: [log: B]',
  ),
  'a handler that always routes': steps('- { log: A, handlers: [stop: success] }', '- «unreachable-step|log»: B'),
  'unless a failure is handled': steps(
    `- { ${call}, handlers: [stop: success, { on: error, set: { a: 1 } }] }`,
    '- log: ${a}',
  ),
  'a stop ends only its item': steps('- split: { over: [1], steps: [stop: success] }', '- log: On'),
  'a skipped async step still starts': steps(
    '- { log: A, handlers: [stop: success] }',
    '- { «async-despite-stop|async»: true, log: B }',
  ),
  'a loop with a way out': steps(`- { id: top, ${call}, handlers: [{ status: 200, stop: success }] }`, '- goto: top'),
  'a loop that a failure is meant to end': flows(
    'a: { trigger: { startup: true }, steps: [{ id: top, sql: select 1 }, goto: top], onError: [stop: success] }',
    'b: { trigger: { startup: true }, steps: [{ id: top, call: c }, goto: top] }',
    'c: { steps: [{ id: top, sql: select 1 }, goto: top] }',
    'd: { trigger: { startup: true }, steps: [{ id: top, sql: select 1 }, goto: «endless-loop|top»] }',
  ),
  'a loop that handlers close': steps(
    '- { id: a, log: A }',
    '- { when: id == "1", goto: a }',
    '- { log: B, handlers: [goto: «endless-loop|a»] }',
  ),
  'a loop inside an item': steps('- split: { over: [1], steps: [{ id: a, goto: «endless-loop|a» }] }'),
  'flows that always run each other': flows(
    'a: { steps: [call: «endless-loop|b»] }',
    'b: { handlers: [goto: «endless-loop|a»] }',
    'c: { steps: [call: a] }',
  ),
  'recursion with an end': flows('a: { steps: [{ when: retries > 0, stop: success }, call: a] }'),
  'goto cannot leave or enter': steps(
    '- split: { over: [1], steps: [goto: «unknown-target|out»] }',
    '- { when: id == "1", goto: «unknown-target|inner» }',
    '- { id: out, steps: [{ id: inner, log: A }] }',
  ),
  'handlers that are and are not shadowed': steps(
    `- ${call}`,
    '  handlers:',
    '    - { status: [404, 5xx], stop: success }',
    '    - { status: 404, retry: { count: 1 } }',
    '    - { status: 404, set: { a: 1 } }',
    '    - { status: 4xx, when: a == 1, stop: success }',
    '    - { «shadowed-handler|status»: "503, 404", stop: success }',
    '    - { on: error, stop: success }',
    '    - { «shadowed-handler|on»: timeout, stop: success }',
  ),
});

const join = 'sql: select 1, transaction: always-join';
const failingJoin = 'sql: select 1, transaction: «no-transaction|always-join»';
cases('transactions', {
  'open in a queue flow, a group that begins one, and maybe in a called flow': flows(
    `a: { trigger: { queue: { name: q } }, steps: [{ ${join} }] }`,
    `b: { trigger: { startup: true }, steps: [{ transaction: always-begin, steps: [{ ${join} }] }] }`,
    `c: { steps: [{ ${join} }] }`,
  ),
  'maybe in an HTTP flow that is also called, and in the handlers of a step that stands outside': flows(
    `a: { trigger: { http: { path: /a } }, steps: [{ ${join} }] }`,
    'b:',
    '  trigger: { queue: { name: q } }',
    `  steps: [{ call: a }, { sql: select 1, transaction: none, handlers: [{ on: sql, steps: [{ ${join} }] }] }]`,
  ),
  'not under none or async, nor in onError': flows(
    'a:',
    '  trigger: { queue: { name: q } }',
    `  steps: [{ transaction: none, steps: [{ ${failingJoin} }] }, { async: true, ${failingJoin} }]`,
    `  onError: [{ ${failingJoin} }]`,
  ),
});

cases('settings that cannot work', {
  'quotes in SQL, but not in its comments or expressions': steps(
    '- sql: |',
    "    select 'it''s', ${concat(id, \"'\")} -- don't",
    "    where a like «quoted-sql-value|'%${id}%'» and b = ${id}",
  ),
  params: flows(
    'a:',
    '  params:',
    '    a: { pattern: «invalid-value|"("» }',
    '    b: { path: «invalid-value|a..b» }',
    '    c: { min: 2, max: «invalid-value|1» }',
    '    d: { type: integer, default: «invalid-value|x» }',
  ),
  steps: steps(
    '- «missing-field|http»: { path: /a }',
    '- { log: A, «invalid-value|ttl»: 1s }',
    '- choose: [«missing-field|steps»: [], steps: []]',
    '- «missing-field|jose»: { sign: a }',
  ),
  "a flow's handlers take the failure of its set, and no other": flows(
    'a:',
    '  trigger: { startup: true }',
    '  set: { n: "${number(env.N)}" }',
    '  handlers: [{ on: expression, stop: success }, { «invalid-value|on»: error, stop: success }]',
    '  steps: [log: "${n}"]',
  ),
  'a call gives a value for a path': flows(
    'a: { trigger: { http: { path: "/a/{id}" } } }',
    'b: { trigger: { startup: true }, steps: [call: { flow: a, with: { id: 1 } }] }',
  ),
  'true where text is taken': flows('a: { description: true, trigger: { startup: true } }'),
  'a retry on a flow': flows('a: { handlers: [«invalid-value|retry»: { count: 1 }] }'),
  routes: flows(
    'a: { trigger: { http: { path: «invalid-value|"/{a*}/b"» } } }',
    'b: { trigger: { http: { path: «invalid-value|/o/:id» } } }',
    'c: { trigger: { http: { method: GET, path: "/c/{x}" } } }',
    'd: { trigger: { http: { method: ANY, path: "/c/{x}" } } }',
    'e: { trigger: { http: { method: GET, path: «duplicate-route|"c/{y}/"» } } }',
  ),
  calls: flows(
    'a: { params: { id: text, note: { optional: true } } }',
    'b: { steps: [call: «missing-field|a», call: { flow: a, with: { «unknown-field|idd»: 1 } }] }',
    'c: { set: { id: 1 }, steps: [call: a] }',
  ),
  connectors:
    'connectors:\n  a: { type: http, url: «invalid-value|example.com» }\n  b: { type: listener, «missing-field|tls»: { cert: a.pem } }\n',
  'auth of the wrong direction':
    'auth:\n  out: { type: oauth2, tokenUrl: "https://a", clientId: a, clientSecret: "${env.A}" }\nconnectors:\n  api: { type: listener, auth: «invalid-value|out» }\n',
  'what folders cannot do, and what only they can': `connectors:
  disk: { type: file, url: exchange, pollInterval: «zero-interval|0s» }
flows:
  a:
    trigger: { topic: { connector: disk, name: «wrong-connector|news» } }
    steps:
      - publish: { connector: disk, topic: «wrong-connector|news» }
      - publish: { connector: disk, queue: in, reply: «wrong-connector|true» }
  b: { trigger: { queue: { name: in, archive: «wrong-connector|done» } }, steps: [log: A] }
  c: { trigger: { queue: { connector: disk, name: in, poll: «invalid-cron|often» } }, steps: [log: A] }
  d: { trigger: { queue: { connector: disk, name: in, poll: «zero-interval|0» } }, steps: [log: A] }
  e: { trigger: { queue: { connector: disk, name: in, poll: 0 6 * * MON, pattern: '*.csv' } }, steps: [log: A] }
`,
  'a default connector of another type': `connectors: { db: { type: embedded } }\n${steps('- «wrong-connector|sql»: select 1')}`,
  'a key, but not the path of its file': steps(
    '- jose: { sign: a, key: keys/partner.pem }',
    '- jose: { sign: a, key: «plain-secret|abc» }',
  ),
  secrets: `constants: { apiKey: «plain-secret|abc», tokenUrl: x }\nconnectors:\n  a: { type: postgres, url: "postgres://me:«plain-secret|pw»@db/x" }\n  b: { type: http, url: "https://a", headers: { Authorization: «plain-secret|Basic x», X-Api-Key: "\${env.K}" } }\n`,
});

cases('across files', {
  'names and routes, on the second': {
    'millrace.yaml': 'constants: { a: 1 }\n',
    'a.flow.yaml': steps('- call: shared'),
    'b.flow.yaml': `constants: { «duplicate-name|a»: 2 }\n${flows('«duplicate-name|main»: {}', 'shared: { trigger: { http: { method: POST, path: «duplicate-route|/main» } } }')}`,
  },
  'dead letters that come back': {
    'a.flow.yaml': flows('a: { trigger: { queue: { name: a, deadLetter: «dead-letter-loop|b» } } }'),
    'b.flow.yaml': flows('b: { trigger: { queue: { name: b, deadLetter: «dead-letter-loop|a» } } }'),
  },
  'every environment': {
    'millrace.yaml': `connectors:
  crm: { type: http, url: "https://a" }
constants: { rate: 1 }
environments:
  test:
    connectors:
      crm: { «unknown-field|port»: 1 }
      «missing-field|db»: { type: postgres }
      «unknown-connector|crn»: { url: "https://b" }
    constants: { «unknown-variable|rat»: 2 }
  live:
    connectors:
      crm: { type: embedded }
      extra: { type: sqlite }
`,
    'a.flow.yaml': steps(
      '- http: { connector: «wrong-connector|crm» }',
      '- sql: { connector: «unknown-connector|extra», query: select 1 }',
    ),
  },
  tests: {
    'a.flow.yaml': `${steps(`- { id: ask, ${call} }`, '- { id: note, log: A }')}  old: { exclude: true }\n`,
    'a.flowtest.yaml': `tests:
  one: { flow: «unknown-target|man» }
  two: { flow: «excluded-target|old», now: «invalid-value|today» }
  three:
    flow: main
    request: { path: { «path-param-mismatch|id»: 1 } }
    mocks: { ask: {}, «invalid-value|note»: {} }
    expect: { calls: { «unknown-target|asc»: 1, note: 1 } }
`,
  },
  'what nothing uses': {
    'millrace.yaml':
      'constants: { a: 1, «unused|b»: 2 }\nconnectors: { db: { type: sqlite }, «unused|other»: { type: sqlite } }\n',
    'a.flow.yaml': `${steps('- set: { «unused|x»: "${a}", y: 1 }', '- call: helper')}  helper: { params: { y: integer } }\n  «unused|spare»: {}\n`,
  },
});

cases('# millrace-ignore', {
  'covers its line, or the next with what is under it': steps(
    '- log: 007 # millrace-ignore leading-zero',
    '# millrace-ignore unused, leading-zero',
    '- set:',
    '    a: 007',
    '- log: «leading-zero|007» # millrace-ignore unused',
  ),
  'never silences an error': steps('- log: ${«unknown-variable|a»} # millrace-ignore unknown-variable'),
});
