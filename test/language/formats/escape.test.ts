import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { compileText } from '../../../language/expression/compile.ts';
import { parseCsv } from '../../../language/formats/csv-reader.ts';
import { defuseFormula } from '../../../language/formats/csv-writer.ts';
import { escapeFor } from '../../../language/formats/escape.ts';
import { parseForm } from '../../../language/formats/form.ts';
import { parseXml } from '../../../language/formats/xml-reader.ts';
import { partsOf, resolverOf, scope } from '../expression/evaluate.ts';
import { anyValue, awkwardText, seeded } from '../values/arbitraries.ts';

const body = (contentType, text, x) => compileText(partsOf(text), resolverOf({ x }), escapeFor(contentType))(scope);

describe('a value in a text body', () => {
  for (const [contentType, text, read, expected] of [
    ['application/problem+json', '["\\"${x}", ${x}]', JSON.parse, (x) => [`"${x}`, x]],
    [
      'Text/XML; charset=utf-8',
      `<a b="\${x}" c='\${x}'><d>\${x}</d></a>`,
      parseXml,
      (x) => ({ a: { '@b': x, '@c': x, d: x } }),
    ],
    ['application/soap+xml', '<a><![CDATA[]${x}${x}>]]>${x}</a>', parseXml, (x) => ({ a: `]${x}${x}>${x}` })],
    ['application/x-www-form-urlencoded', 'a=${x}&b=1', parseForm, (x) => ({ a: x, b: '1' })],
    ['text/csv', 'a,b,c\n${x},"${x}",1', parseCsv, (x) => [{ a: defuseFormula(x), b: defuseFormula(x), c: '1' }]],
  ]) {
    it(`stays text in ${text}`, () =>
      fc.assert(
        fc.property(awkwardText, (x) => assert.deepEqual(read(body(contentType, text, x)), expected(x))),
        seeded,
      ));
  }

  it('is a JSON value outside quotes', () =>
    fc.assert(
      fc.property(anyValue, (x) => assert.equal(body('application/json', '{"x":${x}}', x), JSON.stringify({ x }))),
      seeded,
    ));

  it('is escaped for HTML, and not for plain text', () => {
    assert.equal(body('text/html', '<p>${x}</p>', `<'&">\n`), '<p>&lt;&#39;&amp;&quot;&gt;\n</p>');
    assert.equal(body('text/plain', '${x}!', '<&>'), '<&>!');
  });

  it('is left alone by raw, in just that branch', () =>
    assert.equal(
      body('text/xml', '${raw(x)} ${true ? raw(x) : x} ${false ? raw(x) : x} ${raw(null) ?? x} ${trim(raw(x))}', '<'),
      '< < &lt; &lt; &lt;',
    ));
});
