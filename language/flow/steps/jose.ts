import { object, template, text, value } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const joseOperations = ['sign', 'verify', 'decode', 'encrypt', 'decrypt'] as const;

export const joseStep = stepKind({
  shape: object(
    'Signs, verifies, decodes, encrypts or decrypts a JOSE token.',
    {
      sign: value('The payload to sign.'),
      verify: template('The token to verify.'),
      decode: template('The token to read without verifying it.'),
      encrypt: value('The payload to encrypt.'),
      decrypt: template('The token to decrypt.'),
      key: value('A shared secret, a PEM key, a JWK, or the path of a key file.', { secret: true }),
      alg: text('The algorithm, such as HS256, RS256 or RSA-OAEP-256. Default: one that suits the key.'),
      enc: text('The content encryption. Default: A256GCM.'),
      kid: text("The key's id, for the header of a token that is signed or encrypted."),
    },
    { exclusive: [{ fields: joseOperations, required: true }], example: 'decode: ${request.body}' },
  ),
  result: { body: { type: 'any', description: 'The token, or its payload.' } },
  paramsFrom: 'body',
});
