import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseCsv } from '../../../language/formats/csv-reader.ts';
import { defuseFormula, writeCsv } from '../../../language/formats/csv-writer.ts';
import { awkwardText, seeded } from '../values/arbitraries.ts';

describe('reading CSV', () => {
  const rows = [
    { sku: '007', name: 'Zoë' },
    { sku: '8', name: '' },
  ];
  for (const [text, options] of [
    ['sku,name\n007,Zoë\n8,'],
    ['\uFEFF"sku", name \r\n"007",Zoë\n\r\n8,""\r,\r\n'],
    ['sku;name\n007;Zoë\n8;\n', { separator: ';' }],
    ['A,A\n007,Zoë\n8,\n', { columns: ['sku', 'name'] }],
    ['007,Zoë\n8,\n', { header: false, columns: ['sku', 'name'] }],
  ]) {
    it(JSON.stringify(text), () => assert.deepEqual(parseCsv(text, options), rows));
  }

  it('keeps the order of columns, whatever their names', () =>
    assert.equal(JSON.stringify(parseCsv('b,2,__proto__,\nw,x,y,')), '[{"b":"w","2":"x","__proto__":"y"}]'));

  it('gives no rows for no text', () => assert.deepEqual(parseCsv(''), []));

  for (const [text, message] of [
    ['a,b\n1,2\n\n3\n', /Row 4 of the CSV has 1 field, but its columns call for 2/],
    ['Sales,\na,b\n1,2', /Row 2 .* column 2, which has no name/],
    ['a,a\n1,2', /"a" twice/],
    ['a;b\n1;2', /set its `separator` to ";"/],
    ['a,b\n1,"2', /quote is never closed \(line 2\)/],
  ]) {
    it(`refuses ${JSON.stringify(text)}`, () => assert.throws(() => parseCsv(text), { name: 'FormatError', message }));
  }
});

describe('writing CSV', () => {
  it('has a column for every key of any row', () =>
    assert.equal(writeCsv([{ a: 1 }, { b: null, c: 2 }]), 'a,b,c\r\n1,,\r\n,,2\r\n'));

  it('follows the options', () =>
    assert.equal(writeCsv([{ a: 1, b: 2, c: 3 }], { columns: ['c', 'a'], header: false, separator: '|' }), '3|1\r\n'));

  it('keeps a formula as text, and leaves numbers alone', () =>
    assert.equal(
      writeCsv([['=1+1', '@SUM(A1)', '-2+3', 'x;=1', '-5', -5, '+27821234567']]),
      `'=1+1,'@SUM(A1),'-2+3,"x;=1",-5,-5,+27821234567\r\n`,
    ));

  it('refuses a row that is a plain value', () => assert.throws(() => writeCsv([{}, 1]), /row 2 is the number 1/));

  it('reads back any text', () =>
    fc.assert(
      fc.property(fc.array(awkwardText), fc.constantFrom(',', ';', '\t'), (texts, separator) => {
        const written = writeCsv(
          texts.map((text) => ({ id: 'x', text })),
          { separator },
        );
        assert.deepEqual(
          parseCsv(written, { separator }).map(({ text }) => text),
          texts.map(defuseFormula),
        );
      }),
      seeded,
    ));
});
