import { createPrivateKey, createPublicKey, createSecretKey, type JsonWebKey, type KeyObject } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { namesKeyFile } from '../../language/flow/auth.ts';
import { ValueError } from '../../language/values/error.ts';
import { Bytes, isObject, toText, type Value } from '../../language/values/value.ts';
import { isPem } from '../connectors/tls.ts';
import { messageOf, SetupError } from '../engine/failure.ts';

/** The start of an RSA, elliptic-curve or Ed25519 key in base64. */
const bareKey = /^(?:MI[IG]|MFkw|MHYw|MCow)[\w+/=\s]{56,}$/;

/** What a key file holds, if the text names one; else the text itself. Only for what the flow's author wrote. */
export async function keyText(written: string, projectFolder: string): Promise<string> {
  if (!namesKeyFile(written)) return written;
  const text = await readFile(resolve(projectFolder, written), 'utf8').catch((error: unknown) => {
    throw new SetupError(`The key file cannot be read: ${messageOf(error)}`);
  });
  if (isPem(text) || text.trim().startsWith('{')) return text.trim();
  throw new SetupError(`The key file ${written} holds neither PEM text nor a JWK.`);
}

/**
 * Reads PEM text, a JWK or a shared secret. Whatever looks like a public key, or its file's name, never becomes a
 * secret: anyone who knew it could then sign.
 */
export function readKey(key: Value, need: 'private' | 'public'): KeyObject {
  if (key instanceof Bytes) return createSecretKey(key.data);
  const text = toText(key);
  if (text === '') throw new ValueError('The key is empty.');
  if (namesKeyFile(text)) throw new ValueError("A key file's path must be written as it is, without `${…}`.");
  if (bareKey.test(text)) throw new ValueError('The key lacks its `-----BEGIN …` and `-----END …` lines.');
  const create = need === 'private' ? createPrivateKey : createPublicKey;
  const isJwk = isObject(key) || /^\s*\{\s*"/.test(text);
  try {
    if (!isJwk) return isPem(text) ? create(text) : createSecretKey(text, 'utf8');
    const jwk = JSON.parse(text) as JsonWebKey;
    return jwk.kty === 'oct' ? createSecretKey(jwk.k ?? '', 'base64url') : create({ key: jwk, format: 'jwk' });
  } catch {
    throw new ValueError(`The key is not a valid ${need} key in ${isJwk ? 'JWK' : 'PEM'} form.`);
  }
}
