import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { FormatError } from '../../../language/formats/error.ts';
import { parseXml } from '../../../language/formats/xml-reader.ts';
import { writeXml } from '../../../language/formats/xml-writer.ts';
import { awkwardText, seeded, textOf } from '../values/arbitraries.ts';

describe('reading XML', () => {
  for (const [xml, json] of [
    ['<s:a xmlns:s="urn:s" xmlns="urn:d" s:id="007"><s:b>10.50</s:b></s:a>', '{"a":{"@id":"007","b":"10.50"}}'],
    ['<a><b/><c> x </c><b>2</b><b>3</b></a>', '{"a":{"b":["","2","3"],"c":" x "}}'],
    ['<a>x<b/>y<!-- c --><![CDATA[<z>]]>&amp;&#233;</a>', '{"a":{"b":"","#text":"xy<z>&é"}}'],
    ['<a i:type="x" type="y"/>', '{"a":{"@i:type":"x","@type":"y"}}'],
    [
      '<a><__proto__>1</__proto__><__proto__>2</__proto__><toString/></a>',
      '{"a":{"__proto__":["1","2"],"toString":""}}',
    ],
    ['\uFEFF<?xml version="1.0"?>\r\n<!DOCTYPE a>\r\n<a>\r\n\t<b>1\r\n2</b>\r\n</a>\r\n', '{"a":{"b":"1\\n2"}}'],
  ]) {
    it(JSON.stringify(xml), () => assert.equal(JSON.stringify(parseXml(xml)), json));
  }

  it('names the place of a fault', () => {
    assert.throws(() => parseXml('<a>\n<b></c></a>'), { name: 'FormatError', line: 2, column: 7 });
    for (const xml of ['', 'text', '<contact><email>', '<a/><b/>', '<a>\0</a>', '<a>&constructor;</a>'])
      assert.throws(() => parseXml(xml), FormatError, xml);
  });

  it('expands no declared entity', () =>
    assert.throws(() => parseXml('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'), /undefined entity/));

  it('refuses nesting past the limit', () => {
    assert.ok(parseXml('<a>'.repeat(500) + '</a>'.repeat(500)).a.a);
    assert.throws(() => parseXml('<a>'.repeat(1_000_000)), /more than 500 deep/);
  });

  it('reads or refuses any text', () =>
    fc.assert(
      fc.property(textOf([...'<>/&;:="x ', '<b>', '</b>', '<b/>', '<![CDATA[', ']]>', '<!--', '-->'], 6), (text) => {
        try {
          assert.deepEqual(Object.keys(parseXml(`<a>${text}</a>`)), ['a']);
        } catch (error) {
          if (!(error instanceof FormatError)) throw error;
        }
      }),
      seeded,
    ));
});

describe('writing XML', () => {
  it('writes attributes, lists and nulls', () =>
    assert.equal(
      writeXml({ a: { b: [1, true], '@id': 7, '@no': null, c: null, d: [] } }),
      '<a id="7"><b>1</b><b>true</b><c/></a>',
    ));

  it('declares namespaces on the root', () =>
    assert.equal(
      writeXml({ 's:a': { 'p:b': { '@xmlns:p': 'urn:p' } } }, { namespaces: { s: 'urn:s', '': 'urn:d' } }),
      '<s:a xmlns:s="urn:s" xmlns="urn:d"><p:b xmlns:p="urn:p"/></s:a>',
    ));

  for (const [value, message] of [
    [{ a: 1, b: 2 }, /one root element.*2 keys/],
    [{ a: [1, 2] }, /one root element/],
    [[], /one root element/],
    [{ a: { 'b><c': 1 } }, /as a name/],
    [{ a: { '@x y': 1 } }, /as a name/],
    [{ 's:a': 1 }, /add `s` to `namespaces`/],
    [{ a: { b: [[1]] } }, /list directly inside/],
    [{ a: '\u0001' }, /U\+0001/],
    [{ a: '\uD800' }, /U\+D800/],
  ]) {
    it(`refuses ${JSON.stringify(value)}`, () => assert.throws(() => writeXml(value), message));
  }

  it('reads back any text, in an element or an attribute', () =>
    fc.assert(
      fc.property(awkwardText, awkwardText, (x, y) => {
        const value = { é: { '@x': x, one: y, many: [x, y], both: { '@y': y, '#text': `${x} ` } } };
        assert.deepEqual(parseXml(writeXml(value)), value);
      }),
      seeded,
    ));
});
