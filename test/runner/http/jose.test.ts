import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { compactDecrypt, CompactEncrypt, compactVerify, SignJWT, UnsecuredJWT } from 'jose';
import { closeAll, errorOf, serve } from '../../support/http.ts';

const payload = '{"id":9007199254740993,"price":10.50}';
const secret = 'k'.repeat(32);
const operations = ['sign', 'verify', 'decode', 'encrypt', 'decrypt'];

/** One flow for each operation, at its name. */
async function withKeys(privateKey, publicKey, files) {
  const flow = (name) => `
  ${name}:
    trigger: { http: { path: /${name} } }
    steps:
      - jose: { ${name}: "\${request.body}", key: ${/sign|decrypt/.test(name) ? privateKey : publicKey} }
    response: { body: "\${last.body}" }`;
  const { send } = await serve(`flows:${operations.map(flow).join('')}`, files);
  return (name, body) => send(`/${name}`, { body, type: body === payload ? 'application/json' : 'application/jose' });
}

describe('a jose step', () => {
  afterEach(closeAll);

  for (const [type, options, algorithms] of [
    ['rsa', { modulusLength: 2048 }, ['RS256', 'RSA-OAEP-256']],
    ['ec', { namedCurve: 'P-384' }, ['ES384', 'ECDH-ES+A256KW']],
  ]) {
    it(`does each operation with an ${type} key, and keeps the digits`, async () => {
      const { privateKey, publicKey } = generateKeyPairSync(type, options);
      const files = { 'a.pem': privateKey.export({ type: 'pkcs8', format: 'pem' }) };
      const run = await withKeys('a.pem', JSON.stringify(publicKey.export({ format: 'jwk' })), files);
      const [jws, jwe] = [(await run('sign', payload)).text, (await run('encrypt', payload)).text];
      const [verified, decrypted] = [await compactVerify(jws, publicKey), await compactDecrypt(jwe, privateKey)];
      assert.deepEqual([verified.protectedHeader.alg, decrypted.protectedHeader.alg], algorithms);
      for (const [name, token] of [
        ['verify', `${jws}\r\n`],
        ['decode', jws],
        ['decrypt', jwe],
      ]) {
        assert.equal((await run(name, token)).text, payload);
      }
      const otherKind = await new SignJWT({}).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(secret));
      assert.match(errorOf(await run('verify', otherKind)), /^400 .*does not suit the key/);
    });
  }

  it('refuses a token that is forged, unsigned, expired or garbled', async () => {
    const run = await withKeys('"${env.KEY}"', '"${env.KEY}"', { '.env': `KEY=${secret}` });
    const signed = (claims, key = secret) =>
      new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(key));
    const foreign = new CompactEncrypt(Buffer.from('x')).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' });
    assert.equal((await run('verify', await signed({ a: 1 }))).text, '{"a":1}');
    assert.equal((await run('decrypt', (await run('encrypt', '007')).text)).text, '007');
    for (const [name, token] of [
      ['verify', await signed({}, 'other')],
      ['verify', await signed({ exp: 1 })],
      ['verify', await signed({ nbf: 2 ** 40 })],
      ['verify', new UnsecuredJWT({}).encode()],
      ['decode', 'a.b'],
      ['decrypt', await foreign.encrypt(Buffer.alloc(32))],
    ]) {
      assert.match(errorOf(await run(name, token)), /^400 INVALID_REQUEST The token is not valid/);
    }
  });
});
