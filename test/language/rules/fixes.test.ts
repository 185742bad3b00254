import assert from 'node:assert/strict';
import { parseEnv } from 'node:util';
import { assertMarks, fixed, steps } from './checking.ts';

describe('quick fixes', () => {
  const cases = [
    ['Change to timeout', ['- { log: A, timout: 1s }'], ['- { log: A, timeout: 1s }']],
    ['Change to POST', ['- http: { url: a, method: post }'], ['- http: { url: a, method: POST }']],
    ['Change to id', ['- log: "\\t${idd}" # why'], ['- log: "\\t${id}" # why']],
    ['Change to request.body', ['- log: ${body}'], ['- log: ${request.body}']],
    ['Change to urlEncode', ['- log: ${URL_ENCODER(id)}'], ['- log: ${urlEncode(id)}']],
    ['Change to retries', ['- log: ${GLU_REDELIVERY_COUNTER}'], ['- log: ${retries}']],
    ['Change to cache["a"]', [`- log: "\${GET_DATA_FROM_CACHE('a')}"`], ['- log: "${cache[\\"a\\"]}"']],
    ['Add queue', ['- publish:', '    body: A'], ['- publish:', '    body: A', '    queue: TODO']],
    ['Put the value in quotes', ['- log: ${id == "1" ? 1 : 2} # why'], [`- log: '\${id == "1" ? 1 : 2}' # why`]],
    ['Add the closing }', ['- set: { a: 1'], ['- set: { a: 1 }']],
    ['Keep the text "007"', ['- log: 007'], ['- log: "007"']],
    ['Bind the value without quotes', ["- sql: select '${id}'"], ['- sql: select ${id}']],
    [
      'Bind the value without quotes',
      ['- sql: |', "    select '%${id}%'"],
      ['- sql: |', '    select ${concat("%", id, "%")}'],
    ],
    ['Use POST', ['- http: { url: a, method: GET, body: A }'], ['- http: { url: a, method: POST, body: A }']],
    ['Remove async', ['- publish: { queue: a }', '  async: true'], ['- publish: { queue: a }']],
    ['Remove the step', ['- stop: success', '- log: A'], ['- stop: success']],
    [
      'Ignore unset-variable here',
      ['- log: |', '    ${last}'],
      ['# millrace-ignore unset-variable', '- log: |', '    ${last}'],
    ],
    [
      'Add a status handler',
      ['- http: { url: a }'],
      [
        '- http: { url: a }',
        '  handlers:',
        '    - status: 4xx',
        '      stop:',
        '        error: REJECTED',
        '        status: 422',
      ],
    ],
  ];
  for (const [title, before, after] of cases) {
    it(title, () => {
      assert.equal(fixed(steps(...before), title), steps(...after));
      assertMarks(steps(...after));
    });
  }

  it('declares a param', () => {
    const text = steps('- log: ${total}');
    assert.equal(fixed(text, 'Declare the param total'), text.replace('id: text', 'id: text, total: text'));
  });

  it('reads a param from the query', () => {
    const text = steps().replace('POST', 'GET');
    assert.equal(fixed(text, 'Read it from the query'), text.replace('id: text', 'id: { type: text, from: query }'));
  });

  it('declares a connector in millrace.yaml, or above the flows of a lone file', () => {
    const text = steps('- sql: { connector: shop, query: select 1 }');
    const added = 'connectors:\n  shop:\n    type: sqlite\n';
    assert.equal(fixed(`# Orders\n${text}`, 'Declare the connector shop'), `# Orders\n${added}${text}`);
    const files = { 'millrace.yaml': 'name: shop\n', 'a.flow.yaml': text };
    assert.deepEqual(fixed(files, 'Declare the connector shop'), { ...files, 'millrace.yaml': `name: shop\n${added}` });
  });

  it('moves a secret to .env, where it reads back the same', () => {
    for (const secret of ['hunter2', `a #b "c" it's \\n`]) {
      const auth = (token) => `auth:\n  backOffice: { type: bearer, token: ${JSON.stringify(token)} }\n`;
      const files = fixed(auth(secret), 'Move the secret to .env');
      assert.equal(files['a.flow.yaml'], auth('${env.BACK_OFFICE_TOKEN}'));
      assert.deepEqual({ ...parseEnv(files['.env']) }, { BACK_OFFICE_TOKEN: secret });
    }
  });
});
