import type { KeyObject } from 'node:crypto';
import { base64url, CompactEncrypt, CompactSign, compactDecrypt, compactVerify, errors } from 'jose';
import type { Step } from '../../language/flow/step.ts';
import { joseOperations } from '../../language/flow/steps/jose.ts';
import { parseJson } from '../../language/formats/json.ts';
import { approximate } from '../../language/values/numbers.ts';
import { fieldOf } from '../../language/values/objects.ts';
import { Bytes, isNumber, isObject, toText, type Value } from '../../language/values/value.ts';
import { utf8 } from '../codecs/charset.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { internalFailure, invalidRequest, messageOf } from '../engine/failure.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { keyText, readKey } from '../http/keys.ts';

type Jose = NonNullable<Step['jose']>;
type Operation = (typeof joseOperations)[number];

/** The token is to blame, not the flow. */
class BadToken extends Error {}

/** Seconds by which another system's clock may differ. */
const clockTolerance = 30;

export const compile: CompileWork<'jose'> = async (fields, context) => {
  const operation = joseOperations.find((name) => fields[name]) ?? 'decode';
  const template = fields[operation];
  const inputOf = template ? context.value(template) : () => null;
  const keyOf = await compileKey(fields, operation, context);
  const { clock } = context.runtime;
  return async (frame) => {
    const input = inputOf(frame);
    try {
      const work = perform(operation, input, () => keyOf(frame), fields, frame.now());
      return { body: await frame.cancellation.race(clock.hold(work)) };
    } catch (error) {
      frame.cancellation.throwIfCancelled();
      const isToken = operation !== 'sign' && operation !== 'encrypt';
      if (isToken && (error instanceof BadToken || error instanceof errors.JOSEError)) {
        throw invalidRequest(`The token is not valid: ${messageOf(error)}.`);
      }
      throw internalFailure(`\`${operation}\` failed: ${messageOf(error)}`);
    }
  };
};

async function perform(
  operation: Operation,
  input: Value,
  keyOf: () => KeyObject,
  { alg, enc, kid }: Jose,
  now: number,
) {
  const token = () => (input instanceof Bytes ? input.data.toString() : toText(input)).trim();
  const data = () => (input instanceof Bytes ? input.data : Buffer.from(toText(input)));
  const only = (name: string | undefined) => (name === undefined ? undefined : [name]);
  if (operation === 'decode') return unverifiedPayload(token());
  const key = keyOf();
  switch (operation) {
    case 'sign': {
      const header = { alg: alg ?? signatureFor(key), typ: isObject(input) ? 'JWT' : undefined, kid };
      return new CompactSign(data()).setProtectedHeader(header).sign(key);
    }
    case 'encrypt': {
      const header = { alg: alg ?? keyManagementFor(key), enc: enc ?? 'A256GCM', kid };
      return new CompactEncrypt(data()).setProtectedHeader(header).encrypt(key);
    }
    case 'verify': {
      const { payload } = await compactVerify(token(), key, { algorithms: only(alg) }).catch(unsuitedKey);
      return inDate(payloadValue(payload), now / 1000);
    }
    case 'decrypt': {
      const allowed = { keyManagementAlgorithms: only(alg), contentEncryptionAlgorithms: only(enc) };
      return payloadValue((await compactDecrypt(token(), key, allowed).catch(unsuitedKey)).plaintext);
    }
  }
}

/** The token chooses the algorithm, so it is the token's fault if the key is of another kind. */
function unsuitedKey(error: unknown): never {
  throw error instanceof TypeError ? new BadToken('its algorithm does not suit the key') : error;
}

function signatureFor({ asymmetricKeyType: type, asymmetricKeyDetails: details }: KeyObject): string {
  if (type === 'ec') return { secp384r1: 'ES384', secp521r1: 'ES512' }[details?.namedCurve ?? ''] ?? 'ES256';
  return type === undefined ? 'HS256' : type === 'rsa' ? 'RS256' : 'EdDSA';
}

function keyManagementFor({ asymmetricKeyType: type }: KeyObject): string {
  return type === undefined ? 'dir' : type === 'rsa' ? 'RSA-OAEP-256' : 'ECDH-ES+A256KW';
}

function unverifiedPayload(token: string): Value {
  const [, payload] = /^[\w-]+\.([\w-]*)\.[\w-]*$/.exec(token) ?? [];
  if (payload === undefined || payload.length % 4 === 1) throw new BadToken('a signed token has three base64url parts');
  return payloadValue(base64url.decode(payload));
}

/** A JSON list or object becomes a value; any other text stays text. */
function payloadValue(payload: Uint8Array): Value {
  let value: Value = new Bytes(Buffer.from(payload));
  try {
    value = utf8.decode(payload);
    return /^\s*[[{]/.test(value) ? parseJson(value) : value;
  } catch {
    return value;
  }
}

function inDate(payload: Value, seconds: number): Value {
  const claim = (name: string) => {
    const value = fieldOf(payload, name);
    if (value !== null && !isNumber(value)) throw new BadToken(`its \`${name}\` is not a number`);
    return value === null ? undefined : approximate(value);
  };
  if ((claim('exp') ?? Infinity) <= seconds - clockTolerance) throw new BadToken('it has expired');
  if ((claim('nbf') ?? 0) > seconds + clockTolerance) throw new BadToken('its time has not come');
  return payload;
}

async function compileKey(fields: Jose, operation: Operation, context: CompileContext): Promise<Compiled<KeyObject>> {
  const { key } = fields;
  const isWritten = key?.kind === 'constant' && typeof key.value === 'string';
  const written = isWritten ? await keyText(String(key.value), context.generation.project.folder) : null;
  const valueOf = key && !isWritten ? context.secret.value(key) : () => written;
  const need = operation === 'sign' || operation === 'decrypt' ? 'private' : 'public';
  let latest: { value: Value; key: KeyObject } | undefined;
  return (frame) => {
    const value = valueOf(frame);
    frame.run.addSecret(isObject(value) ? [fieldOf(value, 'k'), fieldOf(value, 'd')] : value);
    if (latest?.value !== value) latest = { value, key: readKey(value, need) };
    return latest.key;
  };
}
