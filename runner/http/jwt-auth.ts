import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyGetKey } from 'jose';
import type { AuthOf } from '../../language/flow/auth.ts';
import { nameOf } from '../../language/flow/model.ts';
import { parseJson } from '../../language/formats/json.ts';
import { fieldOf } from '../../language/values/objects.ts';
import type { ValueObject } from '../../language/values/value.ts';
import { messageOf, SetupError } from '../engine/failure.ts';
import type { AuthContext } from './inbound-auth.ts';
import { keyText, readKey } from './keys.ts';
import { Refusal, unauthorized } from './refusal.ts';

export async function jwtVerifier(
  auth: AuthOf<'jwt'>,
  context: AuthContext,
): Promise<(token: string | undefined) => Promise<ValueObject>> {
  const key = await keyFinder(auth, context).catch((error: unknown) => {
    throw new SetupError(`The auth \`${nameOf(auth)}\` cannot be used. ${messageOf(error)}`);
  });
  const { issuer, audience } = auth;
  const options = {
    issuer,
    audience,
    algorithms: auth.algorithms?.slice(),
    clockTolerance: auth.clockTolerance / 1000,
  };
  return async (token) => {
    if (token === undefined) throw unauthorized('The bearer token is missing.', 'Bearer');
    try {
      await jwtVerify(token, key, { ...options, currentDate: new Date(context.clock.now()) });
      // Read again, since the library rounds long numbers.
      const claims = parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
      return { user: fieldOf(claims, 'sub'), claims };
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw unauthorized(whyRefused(error), 'Bearer error="invalid_token"');
    }
  };
}

function whyRefused(error: unknown): string {
  if (error instanceof errors.JWTExpired) return 'The token has expired.';
  if (error instanceof errors.JWTClaimValidationFailed) return `The token's \`${error.claim}\` is not accepted.`;
  return 'The token is not valid.';
}

async function keyFinder(auth: AuthOf<'jwt'>, { projectFolder, log }: AuthContext): Promise<JWTVerifyGetKey> {
  if (auth.issuer === '' || auth.audience === '') throw new Error('Its `issuer` or `audience` is empty.');
  if (auth.jwksUrl === undefined) {
    const key = readKey(await keyText(auth.key ?? '', projectFolder), 'public');
    return () => key;
  }
  const keySet = createRemoteJWKSet(new URL(auth.jwksUrl));
  const blamesToken = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
  return (header, token) =>
    keySet(header, token).catch((error: unknown) => {
      if (blamesToken.some((kind) => error instanceof kind)) throw error;
      log('error', `The keys at ${auth.jwksUrl} cannot be fetched: ${messageOf((error as Error).cause ?? error)}`);
      throw new Refusal(503, 'UNAVAILABLE', 'The token cannot be checked at present.');
    });
}
