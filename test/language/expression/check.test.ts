import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { checkExpression } from '../../../language/expression/check.ts';
import { ExpressionError } from '../../../language/expression/error.ts';
import { functions } from '../../../language/expression/functions/registry.ts';
import { parseCondition } from '../../../language/expression/parse.ts';
import { typeLabel, typeOfValue } from '../../../language/expression/types.ts';
import { seeded } from '../values/arbitraries.ts';
import { evaluate, expressionOf } from './evaluate.ts';

const variables = { n: 2, digits: '3', day: '2027-01-31', ok: true, rows: [{ id: 'a', n: 1 }], row: { id: 'a' } };
const typeOfVariable = (name) => (name in variables ? typeOfValue(variables[name]) : undefined);
const check = (source, options) => checkExpression(expressionOf(source), typeOfVariable, options);

describe('checking an expression', () => {
  for (const [source, label] of Object.entries({
    'digits * 2': 'number',
    'rows[0].id': 'text',
    'row.other': 'any',
    'ok ? null : n': 'number',
    'ok ? digits : n': 'any',
    'map(filter(rows, r => r.n > 0), (r, i) => ({ id: r.id, i }))': 'list of { id: text, i: number }',
    'find(rows, r => ok)': '{ id: text, n: number }',
  })) {
    it(`${source} is ${label}`, () => {
      const { type, problems } = check(source);
      assert.deepEqual([typeLabel(type), problems], [label, []]);
    });
  }

  for (const [source, code, marked, message, as] of [
    ['uper(digits) + 1', 'unknown-function', 'uper', /Did you mean `upper`/],
    ['SET_DATA_TO_CACHE(n)', 'unknown-function', 'SET_DATA_TO_CACHE', /`cache` step/],
    ['frobnicate(x => x)', 'unknown-function', 'frobnicate', /reference/],
    ['round()', 'wrong-arguments', 'round()', /1 to 2 arguments/],
    ['map(rows, n)', 'wrong-arguments', 'n', /a function such as/],
    ['raw(digits)', 'wrong-arguments', 'raw(digits)', /SQL/, 'sql'],
    ['rows + 1', 'wrong-type', 'rows', /got a list/],
    ['n / 0', 'wrong-type', 'n / 0', /zero/],
    ['n > "many"', 'wrong-type', 'n > "many"', /no order/],
    ['digits || ok', 'wrong-type', 'digits', /use `\?\?`/],
    ['digits || "none"', 'wrong-type', 'digits', /use `\?\?`/],
    ['filter(rows, r => r.id)', 'wrong-type', 'r.id', /true or false/],
    ['n', 'wrong-type', 'n', /true or false/, 'condition'],
    ['upper(rows)', 'wrong-type', 'rows', /got a list/, 'condition'],
    ['hash("sha7", digits)', 'wrong-type', '"sha7"', /one of "md5"/],
    ['matches(digits, "(")', 'wrong-type', '"("', /not valid/],
  ]) {
    it(`reports ${source} once`, () => {
      const { problems } = check(source, { as });
      assert.deepEqual(
        problems.map((problem) => [problem.code, source.slice(problem.start, problem.end)]),
        [[code, marked]],
      );
      assert.match(problems[0].message, message);
    });
  }

  for (const [source, fixed] of Object.entries({
    'URL_ENCODER(id)': 'urlEncode(id)',
    'GET_DATA_FROM_CACHE("rates")': 'cache["rates"]',
    'GET_DATA_FROM_CACHE_CONTAINS(id)': '(cache[id] != null)',
    'GET_DATA_FROM_CACHE_CONTAINS("codes", id)': 'contains(cache["codes"], id)',
    'GLU_REDELIVERY_COUNTER()': 'retries',
    'tojson(row)': 'toJson(row)',
  })) {
    it(`fixes ${source}`, () => {
      const { start, end, text } = check(source).problems[0].fix;
      assert.equal(source.slice(0, start) + text + source.slice(end), fixed);
    });
  }

  it("gives the type of a lambda's parameter to the editor", () => {
    const types = {};
    check('map(rows, r => r.id)', { onType: (part, type) => (types[part.name] = typeLabel(type)) });
    assert.equal(types.r, '{ id: text, n: number }');
  });

  it('passes every documented example', () => {
    for (const { examples } of functions.values())
      for (const [source] of examples) assert.deepEqual(check(source).problems, [], source);
  });

  it('agrees with a run: what it reports fails, what it infers holds, and every failure is an ExpressionError', () => {
    const leaf = fc.constantFrom(
      ...Object.keys(variables),
      ...'0 -1.50 1e400 null "" "a" "sha1" "days" [] {} [null,ok,row]'.split(' '),
    );
    const argument = (param) =>
      param.type === 'function' ? fc.oneof(leaf, fc.constant('x')).map((body) => `x => (${body})`) : leaf;
    const call = fc
      .constantFrom(...functions.values())
      .chain(({ name, params }) => fc.tuple(...params.map(argument)).map((args) => `${name}(${args.join()})`));
    const binary = fc
      .tuple(leaf, fc.constantFrom(...'+ - * / % < >= == in ??'.split(' ')), leaf)
      .map((parts) => parts.join(' '));
    return fc.assert(
      fc.property(fc.oneof(call, call, binary), (source) => {
        fc.pre(parseCondition(source).errors.length === 0);
        const { type, problems } = check(source);
        let value;
        try {
          value = evaluate(source, variables);
        } catch (error) {
          if (error instanceof ExpressionError) return;
          throw error;
        }
        // A lambda is never called for an empty list.
        if (!source.includes('=>')) assert.deepEqual(problems, []);
        if (value !== null && type.kind !== 'unknown') assert.equal(typeOfValue(value).kind, type.kind);
        assert.doesNotMatch(
          JSON.stringify(value, (_, part) => (typeof part === 'number' ? String(part) : part)),
          /NaN|Infinity/,
        );
      }),
      { ...seeded, numRuns: 4000 },
    );
  });
});
