import assert from 'node:assert/strict';
import { compileCondition, compileExpression, compileSql, compileText } from '../../../language/expression/compile.ts';
import { parseJson } from '../../../language/formats/json.ts';
import { caseless } from '../../../language/values/objects.ts';
import { Bytes } from '../../../language/values/value.ts';
import { evaluate, expressionOf, jsonOf, partsOf, resolverOf, scope } from './evaluate.ts';

const variables = {
  ...parseJson('{"price":10.50,"code":"007","name":"Zoë","order":{"lines":[{"n":1},{"n":2}]}}'),
  headers: caseless({ 'x-id': 'A1', host: 'shop' }),
  file: new Bytes(Buffer.from('é')),
};

const results = {
  numbers: {
    price: '10.50',
    '-10.50': '-10.50',
    'price + 0': '10.5',
    '-price': '-10.5',
    '0.1 + 0.2 == 0.3': 'true',
    '9007199254740993 + 1': '9007199254740994',
    '2 / 3': '0.6666666666666666666666666666666667',
    '-7 % 3': '-1',
    '0 * -1': '0',
    'code + "1"': '8',
    '1_000 * .5': '500',
    '1e21 * 1': '1000000000000000000000',
  },
  comparisons: {
    'code == 7': 'true',
    'code == "7"': 'false',
    '"9" < "10"': 'true',
    '"b" > "a10"': 'true',
    'name == 0': 'false',
    '"" == 0': 'false',
    'null == 0': 'false',
    'null < 1 || null >= 1': 'false',
    '"true" == true': 'false',
    '{ a: [1.0], b: 2 } == { b: 2, a: [1] }': 'true',
    '{ a: null } == { b: null }': 'false',
    'code in [1, 7]': 'true',
    '1 in missing': 'false',
  },
  logic: {
    '!missing': 'true',
    'true && missing': 'false',
    'false && 1 / 0': 'false',
    'true || 1 / 0': 'true',
    'false ?? 1': 'false',
    'missing ? 1 : 2': '2',
  },
  members: {
    'order.lines[1].n': '2',
    'order.lines[5].n': 'null',
    'missing?.a.b': 'null',
    'order[missing]': 'null',
    'order.lines.length': '2',
    'headers["X-Id"]': '"A1"',
    '[order.constructor, order.__proto__, order.lines.map, price.spelling, file.data]': '[null,null,null,null,null]',
  },
  objects: {
    '{ b: 1, 2: 2, code }': '{"b":1,"2":2,"code":"007"}',
    '{ __proto__: 1, [name]: 2 }': '{"__proto__":1,"Zoë":2}',
  },
  lambdas: {
    'map([1, 2], a => map([10], b => a + b)[0] + a)': '[12,14]',
    '[map([1], price => price), price]': '[[1],10.50]',
    'map("lone", x => x)': '["lone"]',
  },
  'text functions': {
    'upper(null)': 'null',
    'length("a😀")': '2',
    'substring("a😀b", 1, 2)': '"😀"',
    'padStart("😀", 4, "ab")': '"aba😀"',
    'replace("a.b", ".", "$&")': '"a$&b"',
    'concat(null, price)': '"10.50"',
    'contains(null, "")': 'false',
    'text(file)': '"é"',
    'omit(headers, ["X-Id"])': '{"host":"shop"}',
  },
  'other functions': {
    'sort(["b", 10, null, "9", "1a"])': '[null,"9",10,"1a","b"]',
    'groupBy([2, 1], n => n)': '{"2":[2],"1":[1]}',
    'fixed(-0.001, 2)': '0.00',
    'distinct([{ a: 1, b: 2 }, { b: 2.0, a: 1 }])': '[{"a":1,"b":2}]',
    'hash("SHA-256", file) == hash("sha256", "é")': 'true',
    'secureEquals("", "")': 'false',
  },
  dates: {
    'formatDate("2027-01-31T23:30:00-05:00", "dd HH:mm")': '"31 23:30"',
    'parseDate("10:15", "HH:mm")': '"2027-01-15T10:15:00.000Z"',
    'addTime("2027-01-31", "36h")': '"2027-02-01T12:00:00.000Z"',
    'addTime(now(), 250)': '"2027-01-15T09:30:00.250Z"',
    'timeBetween(now(), "2027-01-15")': '-34200000',
  },
};

describe('evaluating', () => {
  for (const [topic, cases] of Object.entries(results)) {
    it(topic, () => {
      for (const [source, json] of Object.entries(cases)) assert.equal(jsonOf(source, variables), json, source);
    });
  }

  for (const [source, marked, message] of [
    ['1 + (name + 1)', 'name + 1', /takes numbers, but got the text "Zoë". To join text/],
    ['missing * 2', 'missing * 2', /got null/],
    ['1 / 0.0', '1 / 0.0', /Division by zero/],
    ['name < 1', 'name < 1', /no order/],
    ['true && name', 'name', /must be true or false/],
    ['"Z" in name', '"Z" in name', /takes a list/],
    ['upper(order)', 'order', /takes text as `text`, but got an object/],
    ['upper()', 'upper()', /takes 1 argument, but got 0/],
    ['toString(1)', 'toString(1)', /no function/],
    ['filter([1], n => n)', 'filter([1], n => n)', /must be true or false/],
    ['sum([1, null])', 'sum([1, null])', /got null/],
    ['startsWith(name, missing)', 'missing', /got null/],
    ['hmac("sha256", missing, "x")', 'missing', /as `key`, but got null/],
    ['hmac("sha256", "", "x")', 'hmac("sha256", "", "x")', /empty key/],
    ['formatDate(now(), "YYYY")', '"YYYY"', /the year is `yyyy`/],
    ['formatDate(now(), "y", "Mars")', 'formatDate(now(), "y", "Mars")', /zone "Mars"/],
    ['parseDate("31/02/2027", "dd/MM/yyyy")', 'parseDate("31/02/2027", "dd/MM/yyyy")', /no date/],
    ['addTime(now(), 1e300, "days")', 'addTime(now(), 1e300, "days")', /outside the years/],
    ['padStart("", 1e12)', 'padStart("", 1e12)', /would pass/],
    ['range(0, 1e12)', 'range(0, 1e12)', /at most/],
    ['fromBase64("a*")', 'fromBase64("a*")', /not base64/],
    ['fromJson("{")', 'fromJson("{")', /line 1, column 2/],
    ['toCsv([], { seperator: ";" })', 'toCsv([], { seperator: ";" })', /options for CSV/],
  ]) {
    it(`fails on ${source}`, () => {
      const start = source.indexOf(marked);
      assert.throws(() => evaluate(source, variables), {
        name: 'ExpressionError',
        message,
        start,
        end: start + marked.length,
      });
    });
  }

  it('quotes no part of a long text in a message', () =>
    assert.throws(() => evaluate('key + 1', { key: 's'.repeat(41) }), /got a text of 41 characters/));

  it("uses a variable's own way to read a member", () => {
    const cache = { read: () => assert.fail('read whole'), member: (_, key) => `<${key}>` };
    assert.deepEqual(compileExpression(expressionOf('[c.a, c[1 + 1], c[null]]'), () => cache)(scope), [
      '<a>',
      '<2>',
      null,
    ]);
  });

  it('counts null as false in a condition, and nothing else', () => {
    const holds = (source) => compileCondition(expressionOf(source), resolverOf(variables))(scope);
    assert.equal(holds('missing'), false);
    assert.throws(() => holds('0'), /must be true or false/);
  });

  it('writes values into text', () =>
    assert.equal(
      compileText(partsOf('${price}|${missing}|${[price]}|${file}'), resolverOf(variables))(scope),
      '10.50||[10.50]|w6k=',
    ));
});

describe('SQL', () => {
  const sql = (text) => compileSql(partsOf(text), resolverOf(variables))(scope);

  it('binds every value, and marks identifiers', () =>
    assert.deepEqual(
      sql('a ${identifier(name)}${missing}${[code]}${missing ?? identifier("t")}${upper(identifier("t"))}'),
      [
        'a ',
        { identifier: 'Zoë' },
        { parameter: null },
        { parameter: ['007'] },
        { identifier: 't' },
        { parameter: 'T' },
      ],
    ));

  it('refuses raw', () => {
    for (const text of ['${raw(name)}', '${true ? raw(name) : 1}'])
      assert.throws(() => sql(text), /cannot be used in SQL/);
  });
});
