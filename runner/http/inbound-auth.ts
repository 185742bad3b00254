import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { defaultKeyHeader, type Auth } from '../../language/flow/auth.ts';
import { nameOf } from '../../language/flow/model.ts';
import { fieldOf } from '../../language/values/objects.ts';
import type { Value, ValueObject } from '../../language/values/value.ts';
import type { ConnectorContext } from '../connectors/connection.ts';
import { SetupError } from '../engine/failure.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import { unauthorized } from './refusal.ts';

/** Gives `request.auth`, or throws a `Refusal`. */
export type CheckCaller = (headers: IncomingHttpHeaders, query: ValueObject) => MaybePromise<ValueObject>;

export type AuthContext = Pick<ConnectorContext, 'clock' | 'log' | 'secrets' | 'projectFolder'>;

const anonymous = { user: null, claims: null };

export async function inboundAuth(auth: Auth, context: AuthContext): Promise<CheckCaller> {
  const filled = (secret: string, field: string) => {
    // Most likely a variable that is not set, and it would let anyone in.
    if (secret === '') throw new SetupError(`The \`${field}\` of the auth \`${nameOf(auth)}\` is empty.`);
    return secret;
  };
  switch (auth.type) {
    case 'basic':
      return basicCheck(auth.username, filled(auth.password, 'password'), context.secrets);
    case 'bearer': {
      const matches = matcherOf(filled(auth.token, 'token'));
      return (headers) => {
        if (matches(credentialsIn(headers, 'bearer'))) return anonymous;
        throw unauthorized('The bearer token is missing or wrong.', 'Bearer');
      };
    }
    case 'apiKey': {
      const matches = matcherOf(filled(auth.key, 'key'));
      const { header = defaultKeyHeader, query: parameter } = auth;
      const place = parameter === undefined ? `header ${header}` : `query parameter ${parameter}`;
      return (headers, query) => {
        if (matches(parameter === undefined ? headers[header.toLowerCase()] : fieldOf(query, parameter))) {
          return anonymous;
        }
        throw unauthorized(`The API key in the ${place} is missing or wrong.`, 'ApiKey');
      };
    }
    case 'jwt': {
      const verify = await (await import('./jwt-auth.ts')).jwtVerifier(auth, context);
      return (headers) => verify(credentialsIn(headers, 'bearer'));
    }
    case 'oauth2':
      throw new SetupError(`The auth \`${nameOf(auth)}\` is for outbound calls. To check OAuth 2 tokens, use \`jwt\`.`);
  }
}

export function basicCheck(username: string, password: string, secrets: AuthContext['secrets']) {
  const matches = matcherOf(`${username}:${password}`);
  secrets.add(basicCredentials(username, password));
  return (headers: IncomingHttpHeaders): ValueObject => {
    const given = Buffer.from(credentialsIn(headers, 'basic') ?? '', 'base64').toString();
    if (matches(given)) return { user: username, claims: null };
    throw unauthorized('The user name or password is missing or wrong.', 'Basic realm="api", charset="UTF-8"');
  };
}

export function basicCredentials(username: string, password: string): string {
  return Buffer.from(`${username}:${password}`).toString('base64');
}

function credentialsIn(headers: IncomingHttpHeaders, scheme: string): string | undefined {
  const [, given, credentials] = /^(\w+) +(.+)$/.exec(headers.authorization ?? '') ?? [];
  return given?.toLowerCase() === scheme ? credentials : undefined;
}

/** Compares digests, so that the time taken gives away neither the secret nor its length. */
function matcherOf(secret: string): (given: Value | undefined) => boolean {
  const digest = (text: string) => hash('sha256', text, 'buffer');
  const expected = digest(secret);
  return (given) => typeof given === 'string' && timingSafeEqual(digest(given), expected);
}
