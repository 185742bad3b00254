import assert from 'node:assert/strict';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { Bytes } from '../../../language/values/value.ts';
import { decodeBody } from '../../../runner/codecs/decode.ts';
import { encodeBody } from '../../../runner/codecs/encode.ts';
import { inflate } from '../../../runner/codecs/inflate.ts';
import { soapFault } from '../../../runner/codecs/soap.ts';

const read = async (data, contentType, options = {}) => decodeBody(new Bytes(Buffer.from(data), contentType), options);
const write = async (body, contentType, options = {}) => encodeBody(body, { contentType, ...options });
const written = async (...args) => (await write(...args)).data.toString();
const latin1 = (text) => Buffer.from(text, 'latin1');
const formType = 'application/x-www-form-urlencoded';

describe('reading a body', () => {
  it('reads JSON and text at once, and keeps the digits', () => {
    const json = '{"id":9007199254740993,"price":10.50,"sku":"007"}';
    const body = decodeBody(new Bytes(Buffer.from(`\uFEFF${json}`), 'Application/Problem+JSON; charset="UTF-8"'), {});
    assert.equal(encodeBody(body, {}).data.toString(), json);
    assert.equal(decodeBody(new Bytes(Buffer.from('007'), 'text/plain'), {}), '007');
  });

  it('gives null for nothing, text for JOSE, and bytes for the rest', async () => {
    assert.equal(await read('', 'application/json'), null);
    assert.equal(await read('a.b.c', 'application/jose'), 'a.b.c');
    for (const type of ['application/pdf', 'application/octet-stream', 'image/svg+xml', 'no type', undefined]) {
      assert.deepEqual(await read([0xff, 0], type), new Bytes(Buffer.from([0xff, 0]), type));
    }
  });

  it('takes the charset from the content type, or from an XML document', async () => {
    assert.equal(await read([0x80, 0xe9], 'text/plain; charset=windows-1252'), '€é');
    assert.deepEqual(await read(latin1('<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>'), 'text/xml'), { a: 'é' });
    assert.deepEqual(await read(Buffer.from('\uFEFF<a>é</a>', 'utf16le').swap16(), 'text/xml'), { a: 'é' });
    assert.deepEqual(await read('a=caf%E9+x%2B', `${formType}; charset=iso-8859-1`), { a: 'café x+' });
    const overridden = read(latin1('["é"]'), 'text/plain; charset=latin1', { contentType: 'application/json' });
    assert.deepEqual(await overridden, ['é']);
  });

  it('refuses bytes that are not in the charset, and a charset that is unknown', async () => {
    await assert.rejects(read(latin1('café'), 'text/plain'), /not valid UTF-8: name its charset/);
    await assert.rejects(read('a=caf%E9', formType), /not valid UTF-8/);
    await assert.rejects(read('x', 'text/plain; charset=klingon'), /charset is unknown.*klingon/);
  });

  it('names the cause when JSON is sent as a form', async () => {
    await assert.rejects(read('{"id":1}', formType), /looks like JSON.*Content-Type: application\/json/);
  });

  it('reads CSV, tab-separated values and JSON lines', async () => {
    assert.deepEqual(await read('a;b\r\n007;é\r\n', 'text/csv', { csv: { separator: ';' } }), [{ a: '007', b: 'é' }]);
    assert.deepEqual(await read('a\tb\n1\t2', 'text/tab-separated-values'), [{ a: '1', b: '2' }]);
    assert.deepEqual(await read('[1]\r\n\n{"a":2}\n', 'application/x-ndjson'), [[1], { a: 2 }]);
    await assert.rejects(read('1\n{', 'application/x-ndjson'), /Line 2/);
  });

  it('inflates, and stops at the cap', async () => {
    assert.equal(String(await inflate(gzipSync('abc'), 'gzip', 3)), 'abc');
    assert.equal(String(await inflate(brotliCompressSync('abc'), 'br', 3)), 'abc');
    await assert.rejects(inflate(gzipSync(Buffer.alloc(1e7)), 'gzip', 1000), /larger than `maxBodySize`/);
    await assert.rejects(inflate(gzipSync('abc').subarray(0, 12), 'gzip', 9), /not valid gzip/);
    await assert.rejects(inflate(Buffer.from('abc'), 'br', 9), /not valid br/);
    await assert.rejects(inflate(Buffer.from('abc'), 'lzma', 9), /must be gzip, deflate or br/);
  });
});

describe('writing a body', () => {
  it('chooses JSON or plain text, and lets bytes keep their type', async () => {
    assert.deepEqual(await write({ a: [1] }), new Bytes(Buffer.from('{"a":[1]}'), 'application/json'));
    assert.deepEqual(await write('é'), new Bytes(Buffer.from('é'), 'text/plain; charset=utf-8'));
    assert.equal((await write('é', 'text/html')).contentType, 'text/html; charset=utf-8');
    const bytes = new Bytes(Buffer.from([1]), 'multipart/form-data; boundary=x');
    assert.equal(await write(bytes), bytes);
    assert.equal(await write(bytes, 'multipart/form-data'), bytes);
    assert.equal((await write(bytes, 'application/pdf')).contentType, 'application/pdf');
    await assert.rejects(write({}, 'application/pdf'), /must be bytes or text, but it is an object/);
  });

  it('writes another charset, and refuses a character that it lacks', async () => {
    const { data } = await write({ a: 'é' }, 'text/xml; charset=ISO-8859-1');
    assert.deepEqual(data, latin1('<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>'));
    assert.equal(await written({ a: 'é &' }, `${formType}; charset=iso-8859-1`), 'a=%E9+%26');
    await assert.rejects(write('😀', 'text/plain; charset=windows-1252'), /cannot hold the character U\+1F600/);
  });

  it('puts envelopes and feeds in their namespaces', async () => {
    const fault = { Envelope: { Body: { Fault: { faultcode: 'soap:Client', faultstring: 'No' } } } };
    assert.equal(
      await written(fault, 'text/xml'),
      '<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"><soap:Body><soap:Fault>' +
        '<faultcode>soap:Client</faultcode><faultstring>No</faultstring></soap:Fault></soap:Body></soap:Envelope>',
    );
    const xml = { namespaces: [{ name: 'b', value: 'urn:bank' }] };
    assert.equal(
      await written({ Envelope: { Body: { 'b:pay': 1 } } }, 'application/soap+xml', { xml }),
      '<soap:Envelope xmlns:b="urn:bank" xmlns:soap="http://www.w3.org/2003/05/soap-envelope">' +
        '<soap:Body><b:pay>1</b:pay></soap:Body></soap:Envelope>',
    );
    assert.equal(
      await written({ feed: { title: 'A' } }, 'application/atom+xml'),
      '<feed xmlns="http://www.w3.org/2005/Atom"><title>A</title></feed>',
    );
    const rss = { rss: { '@version': '2.0', channel: { item: [{ title: 'A' }, { title: 'B' }] } } };
    assert.deepEqual(await decodeBody(await write(rss, 'application/rss+xml'), {}), rss);
  });

  it('finds a SOAP 1.2 fault that it wrote', async () => {
    const Fault = { Code: { Value: 'soap:Sender' }, Reason: { Text: { '@xml:lang': 'en', '#text': 'No funds' } } };
    const bytes = await write({ Envelope: { Body: { Fault } } }, 'application/soap+xml');
    assert.match(bytes.data.toString(), /<soap:Reason><soap:Text xml:lang="en">/);
    assert.equal(soapFault(await decodeBody(bytes, {})), 'soap:Sender: No funds');
    assert.equal(soapFault({ Envelope: { Body: { ok: '' } } }), undefined);
  });
});

describe('multipart', () => {
  const file = (fileName, data) => ({
    fileName,
    contentType: 'application/pdf',
    bytes: new Bytes(Buffer.from(data), 'application/pdf'),
  });

  it('keeps names, order and bytes', () => {
    const name = fc.stringMatching(/^[a-z0-9é ]{1,6}$/);
    const part = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('\r\n', '--', '\r\n--'),
      fc.tuple(name, fc.uint8Array()).map(([base, data]) => file(`${base}.pdf`, data)),
    );
    return fc.assert(
      fc.asyncProperty(fc.dictionary(name, part), async (body) => {
        const again = await decodeBody(await write({ ...body }, 'multipart/form-data'), {});
        assert.deepEqual(Object.entries(again), Object.entries(body));
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it('lets no name add a header', async () => {
    const text = await written({ 'a"\r\nX: 1': file('b\r\nY: 2', 'x') }, 'multipart/form-data');
    assert.doesNotMatch(text, /\n[XY]:/);
    await assert.rejects(
      write({ a: { ...file('b', 'x'), contentType: 'a\r\nX: 1' } }, 'multipart/form-data'),
      /control/,
    );
  });

  it('refuses a body that is cut short, has no boundary or has too many parts', async () => {
    const { data, contentType } = await write({ a: '1', b: file('b.pdf', 'data') }, 'multipart/form-data');
    for (let length = 1; length < data.length - 2; length += 7) {
      await assert.rejects(read(data.subarray(0, length), contentType), /multipart body cannot be read/);
    }
    await assert.rejects(read(data, 'multipart/form-data'), /Boundary not found/);
    const many = await write({ a: Array(10_001).fill('x') }, 'multipart/form-data');
    await assert.rejects(decodeBody(many, {}), /more than 10000 parts/);
  });
});
