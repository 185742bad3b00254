import { isUtf8 } from 'node:buffer';
import { createHash, createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import { percentEncode } from '../../formats/form.ts';
import { ValueError } from '../../values/error.ts';
import { Bytes, toText, type Value } from '../../values/value.ts';
import { declare } from './declaration.ts';

const algorithms = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'sha3-256', 'sha3-384', 'sha3-512'] as const;
const algorithm = { name: 'alg', type: 'text', oneOf: algorithms } as const;
const data = { name: 'data', type: 'data' } as const;
const encoding = {
  name: 'encoding',
  type: 'text',
  optional: true,
  oneOf: ['hex', 'base64', 'base64url', 'bytes'],
} as const;
const text = { name: 'text', type: 'text', keepsNull: true } as const;

function encoded(digest: Buffer, as: (typeof encoding.oneOf)[number] = 'hex'): Value {
  return as === 'bytes' ? new Bytes(digest) : digest.toString(as);
}

/** Either way the bytes are the same when they are hashed or sent on. */
function textOrBytes(bytes: Buffer): Value {
  return isUtf8(bytes) ? bytes.toString() : new Bytes(bytes);
}

function fingerprint(value: Value): Buffer {
  return createHash('sha256')
    .update(value instanceof Bytes ? value.data : toText(value))
    .digest();
}

export const encodingFunctions = [
  declare({
    name: 'uuid',
    params: [],
    result: 'text',
    description: 'A new random UUID (version 4).',
    examples: [['length(uuid())', '36']],
    run: () => randomUUID(),
  }),
  declare({
    name: 'urlEncode',
    params: [text],
    result: 'text',
    description:
      'Percent-encodes the text. A path, a query and a form body are encoded for you, so this would encode them twice.',
    examples: [['urlEncode("a b&c/é")', '"a%20b%26c%2F%C3%A9"']],
    run: ([plain]) => percentEncode(plain),
  }),
  declare({
    name: 'urlDecode',
    params: [text],
    result: 'text',
    description: 'Undoes percent-encoding. A `+` stays a `+`.',
    examples: [['urlDecode("a%20b%26c")', '"a b&c"']],
    run([escaped]) {
      try {
        return decodeURIComponent(escaped);
      } catch {
        throw new ValueError('`urlDecode` got a `%` that does not start an encoded UTF-8 character.');
      }
    },
  }),
  declare({
    name: 'base64',
    params: [{ ...data, keepsNull: true }],
    result: 'text',
    description: 'Bytes, or text as UTF-8, in base64.',
    examples: [['base64("user:pass")', '"dXNlcjpwYXNz"']],
    run: ([content]) => Buffer.from(content).toString('base64'),
  }),
  declare({
    name: 'fromBase64',
    params: [text],
    result: 'any',
    description: 'Decodes base64 or base64url. It gives text if the result is UTF-8, and bytes if not.',
    examples: [
      ['fromBase64("dXNlcjpwYXNz")', '"user:pass"'],
      ['typeOf(fromBase64("/w=="))', '"bytes"'],
    ],
    run([wrapped]) {
      const digits = wrapped.replace(/\s+/g, '').replace(/==?$/, '');
      if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1)
        throw new ValueError('`fromBase64` got text that is not base64.');
      return textOrBytes(Buffer.from(digits, 'base64'));
    },
  }),
  declare({
    name: 'fromHex',
    params: [text],
    result: 'bytes',
    description: 'The bytes that hexadecimal digits spell, such as a key for `hmac`.',
    examples: [['base64(fromHex("00ff"))', '"AP8="']],
    run([digits]) {
      if (/[^\da-f]/i.test(digits) || digits.length % 2 === 1)
        throw new ValueError('`fromHex` takes pairs of hexadecimal digits.');
      return new Bytes(Buffer.from(digits, 'hex'));
    },
  }),
  declare({
    name: 'hash',
    params: [algorithm, data, encoding],
    result: 'any',
    description: 'The digest of bytes, or of text as UTF-8, in hex by default.',
    examples: [
      ['hash("sha256", "abc")', '"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"'],
      ['hash("md5", "abc", "base64")', '"kAFQmDzST7DWlj99KOF/cg=="'],
    ],
    run: ([alg, content, as]) => encoded(createHash(alg).update(content).digest(), as),
  }),
  declare({
    name: 'hmac',
    params: [algorithm, { name: 'key', type: 'data' }, data, encoding],
    result: 'any',
    description:
      'The keyed digest, in hex by default. To check a webhook, sign `request.bytes` and compare with `secureEquals`. A null or empty key is an error.',
    examples: [
      [
        'hmac("sha256", "Jefe", "what do ya want for nothing?")',
        '"5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"',
      ],
    ],
    run([alg, key, content, as]) {
      if (key.length === 0) throw new ValueError('`hmac` got an empty key, with which anyone could sign.');
      return encoded(createHmac(alg, key).update(content).digest(), as);
    },
  }),
  declare({
    name: 'secureEquals',
    params: [
      { name: 'a', type: 'any' },
      { name: 'b', type: 'any' },
    ],
    result: 'boolean',
    description:
      'Compares secrets or signatures in a time that does not tell where they differ. False if either is null or empty.',
    examples: [
      ['secureEquals("s3cret", "s3cret")', 'true'],
      ['secureEquals(null, null)', 'false'],
    ],
    run: ([a, b]) => toText(a) !== '' && timingSafeEqual(fingerprint(a), fingerprint(b)),
  }),
];
