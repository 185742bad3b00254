import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import source from '../../syntaxes/millrace.tmLanguage.json' with { type: 'json' };

const [key, variable, call] = ['entity.name.tag', 'variable.name', 'entity.name.function'];
const [plain, block, comment] = ['string.unquoted.plain', 'string.unquoted.block', 'comment.line.number-sign'];
const [number, delimiter] = ['constant.numeric', 'keyword.control.template-expression'];

/** A title, the text, and the innermost scope that some of its tokens must have. */
const cases = [
  ['keys and scalars', 'a: b c # note\nn: 10.50\nt: 5s\nok: true', { a: key, 'b c': plain, '# note': comment, '10.50': number, '5s': number, true: 'constant.language' }],
  ['a URL as one text', 'url: http://host:80/a#b', { 'http://host:80/a#b': plain }],
  ['an expression in text', '- log: Got ${upper(order.id)} today', { log: key, '${': delimiter, upper: call, order: variable, id: 'variable.other.property', '}': delimiter, today: plain }],
  ['an expression in quotes', `a: { b: "\${x ? 'y' : 2}!", c: d }`, { x: variable, "'y'": 'string.quoted', 2: number, '!"': 'string.quoted.double', c: key, d: plain }],
  ['braces inside an expression', `a: "\${f({ k: '}' }, z)} end"`, { z: variable, 'end"': 'string.quoted.double' }],
  ['an escaped opening', 'a: $${name}', { '$${': 'constant.character.escape', 'name}': plain }],
  ['a bare condition', '- when: amount > 10 && kind in request.query # big', { when: key, amount: variable, '>': 'keyword.operator', 10: number, in: 'keyword.operator.expression', request: 'variable.language', '# big': comment }],
  ['a quoted condition', `filter: "!paid && kind == 'x'"`, { paid: variable, "'x'": 'string.quoted' }],
  ['a wrapped condition', 'when: ${paid}', { '${': delimiter, paid: variable }],
  ['a condition in braces', '- { when: n > 1, goto: done }', { n: variable, goto: key, done: plain }],
  ['a condition over several lines', '- when: >-\n    first &&\n    second\n  log: hi', { first: variable, second: variable, log: key, hi: plain }],
  ['a key that only ends in when', 'sent_when: later', { sent_when: key, later: plain }],
  ['a block of text', '- sql: |\n\n    a: b # c\n\n    d ${id}\n  next: 1', { 'a: b # c': block, d: block, id: variable, next: key }],
  ['an empty block', 'a: |\nb: 1', { b: key }],
  ['nothing in a comment', '# url: ${missing}', { '# url: ${missing}': comment }],
  ['the line after an unclosed expression', 'a: ${f({\nb: "${x"\nc: 1', { b: key, c: key, 1: number }],
  ['an apostrophe in plain text', "a: it's fine\nb: 1", { "it's fine": plain, b: key }],
  ['anchors', 'a: &base\n  <<: *other', { '&base': 'variable.other.anchor', '<<': key, '*other': 'variable.other.anchor' }],
  ['an expression in a key', 'rate_${code}: 1', { rate_: key, code: variable }],
  ['quoted text over two lines', 'a: "one\n  two ${x}"\nb: 1', { two: 'string.quoted.double', x: variable, b: key }],
];

describe('the grammar', () => {
  let grammar;

  before(async () => {
    await oniguruma.loadWASM(readFileSync(new URL(import.meta.resolve('vscode-oniguruma/release/onig.wasm'))));
    const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => source });
    grammar = await registry.loadGrammar(source.scopeName);
  });

  function scopesOf(text) {
    const found = {};
    let state = textmate.INITIAL;
    for (const line of text.split('\n')) {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      for (const { startIndex, endIndex, scopes } of tokens) {
        found[line.slice(startIndex, endIndex).trim()] ??= scopes.at(-1).replace(/\.millrace$/, '');
      }
    }
    return found;
  }

  for (const [title, text, expected] of cases) {
    it(`colours ${title}`, () => assert.partialDeepStrictEqual(scopesOf(text), expected));
  }
});
