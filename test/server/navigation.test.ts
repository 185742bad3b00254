import assert from 'node:assert/strict';
import { connect, connectAt, stepsWith } from '../support/language-server.ts';

const files = {
  'millrace.yaml': `connectors:
  crm: { type: http, url: "http://me:pw@crm.test" }
constants:
  fee: 2.50
environments:
  live:
    constants: { fee: 3 }
`,
  'a.flow.yaml': `# Takes orders
# from the shop.
flows:
  place:
    description: Takes an <order>.
    trigger:
      http: { method: POST, path: /orders }
    params:
      amount: number
    steps:
      - id: charge
        http: { connector: crm, path: /charge }
        handlers:
          - status: 404
            goto: record
      - set:
          total: \${round(amount + fee)}
      - log: \${charge.status} \${total} \${map([1], n => n)}
      - publish: { queue: orders.new }
      - publish: { topic: sales.eu }
`,
  'b.flow.yaml': `x-retry: &often { count: 9 }
flows:
  record:
    trigger: { queue: { name: orders.new, redelivery: *often } }
  audit:
    trigger: { topic: { name: sales.* } }
  nightly:
    trigger: { schedule: { cron: "30 1 * * MON-FRI", timeZone: Asia/Tokyo } }
`,
  'b.flowtest.yaml': 'tests:\n  records an order:\n    flow: record\n',
};

/** Connects with the cursor at the `¦` of a piece of one of the files. */
function at(piece) {
  const plain = piece.replace('¦', '');
  const [name, text] = Object.entries(files).find(([, each]) => each.includes(plain));
  return connectAt({ ...files, [name]: text.replace(plain, () => piece) });
}

async function placesAt(piece, method, params?) {
  const { client, file, ask } = await at(piece);
  const found = await ask(method, params);
  return found.map(
    ({ uri = client.uri(file), range }) => `${client.nameOf(uri)}:${range.start.line + 1} ${client.textAt(uri, range)}`,
  );
}

describe('definition', () => {
  for (const [piece, ...wanted] of [
    ['connector: c¦rm', 'millrace.yaml:2 crm'],
    ['goto: ¦record', 'b.flow.yaml:3 record'],
    ['flow: record¦', 'b.flow.yaml:3 record'],
    ['(am¦ount', 'a.flow.yaml:9 amount'],
    ['+ f¦ee', 'millrace.yaml:4 fee'],
    ['{ch¦arge.status', 'a.flow.yaml:11 charge'],
    ['{t¦otal}', 'a.flow.yaml:17 total'],
    ['=> ¦n', 'a.flow.yaml:18 n'],
    ['queue: ord¦ers.new', 'b.flow.yaml:4 orders.new'],
    ['name: ord¦ers.new', 'a.flow.yaml:19 orders.new'],
    ['*of¦ten', 'b.flow.yaml:1 &often'],
    ['path: /ch¦arge'],
  ]) {
    it(`leads from ${piece} to ${wanted[0] ?? 'nothing'}`, async () =>
      assert.deepEqual(await placesAt(piece, 'definition'), wanted));
  }
});

describe('references', () => {
  const referencesAt = (piece, includeDeclaration = true) =>
    placesAt(piece, 'references', { context: { includeDeclaration } });

  it('finds a flow in steps and tests', async () => {
    assert.deepEqual(await referencesAt('  ¦record:', false), ['a.flow.yaml:15 record', 'b.flowtest.yaml:3 record']);
  });

  it('finds the producers and consumers of a queue, and of a topic through wildcards', async () => {
    assert.deepEqual(await referencesAt('name: ¦orders.new'), [
      'a.flow.yaml:19 orders.new',
      'b.flow.yaml:4 orders.new',
    ]);
    assert.deepEqual(await referencesAt('¦sales.eu'), ['a.flow.yaml:20 sales.eu', 'b.flow.yaml:6 sales.*']);
    assert.deepEqual(await referencesAt('¦sales.*'), ['b.flow.yaml:6 sales.*', 'a.flow.yaml:20 sales.eu']);
  });

  it('highlights a name in its own file', async () => {
    assert.deepEqual(await placesAt('id: ¦charge', 'documentHighlight'), [
      'a.flow.yaml:11 charge',
      'a.flow.yaml:18 charge',
    ]);
  });
});

describe('hover', () => {
  const hoverAt = async (piece) => (await (await at(piece)).ask('hover'))?.contents.value;

  for (const [piece, wanted] of [
    ['¦method: POST', /HTTP method[^]*Takes GET, POST[^]*Default: `ANY`/],
    ['type: ¦http', /An HTTP service/],
    ['(¦amount', /\(param\) amount: number/],
    ['  ¦total:', /\(variable\) total: number/],
    ['+ ¦fee', /\(constant\) fee: number[^]*fee: 2\.50/],
    ['charge.¦status', /status: integer[^]*The HTTP status/],
    ['¦round(', /round\(number: number[^]*\/\//],
    ['=> ¦n', /\(parameter\) n: number/],
    ['connector: ¦crm', /crm: http[^]*url: http:\/\/crm\.test/],
    ['  ¦place:', /place\(amount: number\)[^]*Takes an \\<order\\>[^]*http POST \/orders/],
    ['queue: ¦orders.new', /Sent to by place[^]*Consumed by record/],
    ['"30 ¦1', /At 01:30, Monday through Friday[^]*Asia\/Tokyo:(\n- \w+day,? \d+ \w+ \d{4} at 01:30:00){5}$/],
  ]) {
    it(`explains ${piece.trim()}`, async () => assert.match(await hoverAt(piece), wanted));
  }

  it('says nothing of plain text', async () => assert.equal(await hoverAt('path: /ch¦arge'), undefined));

  it('follows the chosen environment', async () => {
    const { client, ask } = await at('+ ¦fee');
    assert.deepEqual(await client.connection.sendRequest('millrace/environments', { uri: client.uri('a.flow.yaml') }), [
      'live',
    ]);
    await client.notify('millrace/chooseEnvironment', { environment: 'live' });
    assert.match((await ask('hover')).contents.value, /fee: 3\n/);
  });
});

describe('the structure of a file', () => {
  const lines = (symbols, depth = 0) =>
    symbols.flatMap(({ name, detail, children }) => [
      `${'  '.repeat(depth)}${name} ${detail}`.trimEnd(),
      ...lines(children, depth + 1),
    ]);

  it('is outlined', async () => {
    const client = await connect(files);
    assert.deepEqual(lines(await client.ask('documentSymbol', 'a.flow.yaml')), [
      'flows',
      '  place',
      '    trigger POST /orders',
      '    params',
      '      amount number',
      '    steps',
      '      charge http crm /charge',
      '        handlers',
      '          status 404',
      '      set ${round(amount + fee)}',
      '        total',
      '      log ${charge.status} ${total} ${map([1], n => n)}',
      '      publish orders.new',
      '      publish sales.eu',
    ]);
    assert.deepEqual(lines(await client.ask('documentSymbol', 'b.flowtest.yaml')), ['tests', '  records an order']);
  });

  it('keeps a half-written step in the outline', async () => {
    const client = await connect({ 'a.flow.yaml': stepsWith('- id: draft', '  publish: {', '- log: x') });
    assert.deepEqual(lines(await client.ask('documentSymbol', 'a.flow.yaml')).slice(-2), [
      '      draft publish',
      '      log x',
    ]);
  });

  it('is searched across the workspace by loose match', async () => {
    const client = await connect(files);
    const found = await client.connection.sendRequest('workspace/symbol', { query: 'CR' });
    assert.deepEqual(
      found.map(({ name, containerName }) => [name, containerName]),
      [
        ['crm', undefined],
        ['charge', 'place'],
        ['record', undefined],
      ],
    );
  });

  it('folds blocks and runs of comments', async () => {
    const ranges = await (await connect(files)).ask('foldingRange', 'a.flow.yaml');
    assert.equal(
      ranges.map(({ startLine, endLine }) => `${startLine + 1}-${endLine + 1}`).join(' '),
      '3-20 4-20 6-7 8-9 10-20 11-15 13-15 14-15 16-17 1-2',
    );
  });

  it('folds regions', async () => {
    const client = await connect({ 'a.flow.yaml': 'flows:\n  # region Old\n  a: {}\n  # endregion\n' });
    assert.deepEqual((await client.ask('foldingRange', 'a.flow.yaml'))[0], {
      startLine: 1,
      endLine: 3,
      kind: 'region',
    });
  });

  it('is coloured by what each name stands for', async () => {
    const client = await connect(files);
    const { data } = await client.ask('semanticTokens/full', 'a.flow.yaml');
    const { tokenTypes } = client.capabilities.semanticTokensProvider.legend;
    const tokens = [];
    for (let index = 0, line = 0, character = 0; index < data.length; index += 5) {
      character = data[index] === 0 ? character + data[index + 1] : data[index + 1];
      line += data[index];
      const range = { start: { line, character }, end: { line, character: character + data[index + 2] } };
      tokens.push(`${client.textAt('a.flow.yaml', range)} ${tokenTypes[data[index + 3]]}`);
    }
    assert.deepEqual(tokens.slice(0, 8), [
      'place function',
      'amount parameter',
      'charge variable',
      'crm class',
      'record function',
      'total variable',
      'amount parameter',
      'fee enumMember',
    ]);
  });
});
