import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { writeCsv } from '../../../language/formats/csv-writer.ts';
import { Bytes } from '../../../language/values/value.ts';
import { decodeBody } from '../../../runner/codecs/decode.ts';
import { streamItems } from '../../../runner/codecs/streaming/items.ts';

const json = 'application/json';

async function* inPieces(data, size) {
  for (let at = 0; at < data.length; at += size) yield data.subarray(at, at + size);
}

async function itemsOf(data, contentType, { size = 3, path = [], delimiter, maxItemSize = 1e6, items = [] } = {}) {
  const body = { pieces: inPieces(Buffer.from(data), size), contentType, options: {}, maxItemSize };
  for await (const batch of streamItems(body, { path, delimiter })) items.push(...batch);
  return items;
}

const sizes = fc.integer({ min: 1, max: 40 });
const awkward = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '"', '\\', ',', ':', ']', '{', '\n', '\r', '|') });
const holds = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 1, numRuns: 200 });

describe('streamed items', () => {
  it('are those of the JSON list, however it is cut', () =>
    holds(fc.array(fc.oneof(fc.jsonValue(), awkward)), awkward, sizes, async (list, other, size) => {
      const text = JSON.stringify({ before: [other], a: { [`x${other}`]: 1, b: list }, after: other }, null, size % 3);
      const items = await itemsOf(`\uFEFF${text}`, json, { size, path: ['a', 'b'] });
      assert.equal(JSON.stringify(items), JSON.stringify(list));
    }));

  it('are the rows that reading the whole CSV gives', () =>
    holds(fc.array(fc.record({ a: awkward, b: awkward })), sizes, async (rows, size) => {
      const text = writeCsv(rows, { columns: ['a', 'b'] }).slice(0, size % 2 ? -2 : undefined);
      const whole = await decodeBody(new Bytes(Buffer.from(text), 'text/csv'), {});
      assert.deepEqual(await itemsOf(text, 'text/csv', { size }), whole);
    }));

  it('are the pieces between delimiters', () =>
    holds(awkward, fc.constantFrom(undefined, '|', '||', 'a|a'), sizes, async (text, delimiter, size) => {
      const expected = text.split(delimiter ?? /\r?\n/);
      if (expected.at(-1) === '') expected.pop();
      assert.deepEqual(await itemsOf(text, 'text/plain', { size, delimiter }), expected);
    }));

  it('keep their digits, and take none, one and many alike', async () => {
    assert.equal(JSON.stringify(await itemsOf('[10.50,9007199254740993]', json)), '[10.50,9007199254740993]');
    for (const text of ['', 'null', '[]', ' [ ] ']) assert.deepEqual(await itemsOf(text, json), []);
    assert.deepEqual(await itemsOf('{"a":1}', json), [{ a: 1 }]);
    assert.deepEqual(await itemsOf('{"a":1}', json, { path: ['b'] }), []);
    assert.deepEqual(await itemsOf('{"a":1}\n\n2', 'application/x-ndjson'), [{ a: 1 }, 2]);
    assert.deepEqual(await itemsOf('<a><b>1</b></a>', 'text/xml', { path: ['a', 'b'] }), ['1']);
    assert.deepEqual(await itemsOf([0xe9, 10, 0x80], 'text/plain; charset=windows-1252'), ['é', '€']);
  });

  it('never include one that is cut short', async () => {
    const text = '{"a":[100,{"b":"x"},300]}';
    for (let length = 1; length < text.length; length++) {
      const items = [];
      await assert.rejects(itemsOf(text.slice(0, length), json, { path: ['a'], items }), { name: 'FormatError' });
      assert.deepEqual(items, [100, { b: 'x' }, 300].slice(0, items.length));
    }
  });

  it('come up to a fault, which is named', async () => {
    for (const [text, type, message] of [
      ['[1,2,{x},4]', json, /Item 3 of the body cannot be read/],
      ['[1,2,]', json, /Item 3/],
      ['[1,2] 3', json, /after item 2: expected the end/],
      ['a\n1\n2\n3,4\n', 'text/csv', /Row 4/],
      ['a\n1\n2\n"3"x\n', 'text/csv', /closing quote.*line 4/],
      ['a\n1\n2\n"3', 'text/csv', /never closed/],
    ]) {
      const items = [];
      await assert.rejects(itemsOf(text, type, { size: 100, items }), message);
      assert.equal(items.length, 2);
    }
  });

  it('are each capped, even if one never ends', async () => {
    for (const [contentType, start, filler] of [
      [json, '["', 'x'],
      ['text/plain', '', 'x'],
      ['text/csv', 'a\n', ','],
    ]) {
      async function* endless() {
        yield Buffer.from(start);
        for (;;) yield Buffer.alloc(100, filler);
      }
      const batches = streamItems({ pieces: endless(), contentType, options: {}, maxItemSize: 1000 }, { path: [] });
      await assert.rejects(batches.next(), /larger than `maxBodySize`/);
      const text = `${start}${filler.repeat(20)}"]\n`.replace(/,"\]/, ',');
      await assert.rejects(itemsOf(text, contentType, { size: 100, maxItemSize: 10 }), /larger than/);
    }
  });
});
