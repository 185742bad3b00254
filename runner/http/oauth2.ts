import type { AuthOf } from '../../language/flow/auth.ts';
import { nameOf } from '../../language/flow/model.ts';
import { percentEncode, writeForm } from '../../language/formats/form.ts';
import { fieldOf } from '../../language/values/objects.ts';
import { toText } from '../../language/values/value.ts';
import { decodeBody } from '../codecs/decode.ts';
import { httpUrl, type Call } from '../connectors/http/call.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { withDeadline } from '../engine/clock.ts';
import { asFailure, downstreamFailure, SetupError } from '../engine/failure.ts';
import { attempt, type MaybePromise } from '../engine/maybe-promise.ts';
import { basicCredentials, type AuthContext } from './inbound-auth.ts';
import type { Send } from './outbound-auth.ts';

const fetchTimeout = 30_000;
/** A token is renewed this long before it expires, or halfway through a short life. */
const margin = 30_000;
const maskedTokens = 20;

/** The access token of one client. Calls that need it at the same time share one fetch. */
export class Tokens {
  readonly #call: Call;
  readonly #send: Send;
  readonly #context: AuthContext;
  #token: string | undefined;
  #masked: string[] = [];
  #renewAt = 0;
  #fetching: Promise<string> | undefined;

  constructor(auth: AuthOf<'oauth2'>, send: Send, context: AuthContext) {
    this.#call = tokenCall(auth, context);
    this.#send = send;
    this.#context = context;
  }

  current(cancellation: Cancellation): MaybePromise<string> {
    if (this.#token !== undefined && this.#context.clock.now() < this.#renewAt) return this.#token;
    this.#fetching ??= this.#fetch().finally(() => (this.#fetching = undefined));
    return cancellation.race(this.#fetching).catch((error: unknown) => {
      const failure = asFailure(error);
      throw failure.with({ sent: false, detail: `No OAuth 2 token could be had. ${failure.facts.detail}` });
    });
  }

  /** A refusal of an older token says nothing of the one that has replaced it. */
  forget(refused: string): void {
    if (this.#token === refused) this.#token = undefined;
  }

  async #fetch(): Promise<string> {
    const { clock } = this.#context;
    const askedAt = clock.now();
    // The fetch is shared, so no one caller's timeout may end it.
    const { status, body: bytes } = await withDeadline(
      clock,
      fetchTimeout,
      () => downstreamFailure('connection', 'The token server did not answer in time.'),
      (deadline) => this.#send(this.#call, deadline),
    );
    const body = await attempt(
      () => decodeBody(bytes, { contentType: 'application/json' }),
      (value) => value,
      () => null,
    );
    const token = fieldOf(body, 'access_token');
    if (status >= 300 || typeof token !== 'string' || token === '') {
      const reason = [fieldOf(body, 'error'), fieldOf(body, 'error_description')].filter(Boolean).map(toText);
      const said = reason.join(': ') || 'no `access_token`';
      throw downstreamFailure('connection', `The token server answered ${status} with ${said}.`);
    }
    this.#mask(token);
    const life = (Number(toText(fieldOf(body, 'expires_in'))) || Infinity) * 1000;
    this.#renewAt = askedAt + Math.max(life - margin, life / 2);
    return (this.#token = token);
  }

  /** Only the latest stay masked, or each log line would cost more with every token. */
  #mask(token: string): void {
    const { secrets } = this.#context;
    secrets.add(token);
    this.#masked = [...this.#masked.filter((other) => other !== token), token];
    for (const old of this.#masked.splice(0, this.#masked.length - maskedTokens)) secrets.remove(old);
  }
}

function tokenCall(auth: AuthOf<'oauth2'>, { secrets }: AuthContext): Call {
  const url = httpUrl(auth.tokenUrl);
  if (!url) {
    throw new SetupError(`The \`tokenUrl\` of the auth \`${nameOf(auth)}\` must start with http:// or https://.`);
  }
  const { clientId, clientSecret, scope = null, audience = null } = auth;
  const inBody = auth.credentialsIn === 'body';
  // RFC 6749, section 2.3.1: both are form-encoded before they are joined.
  const credentials = basicCredentials(percentEncode(clientId), percentEncode(clientSecret));
  secrets.add(credentials);
  const form = { grant_type: 'client_credentials', scope, audience };
  return {
    method: 'POST',
    origin: url.origin,
    path: url.pathname + url.search,
    headers: {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      ...(!inBody && { authorization: `Basic ${credentials}` }),
    },
    body: Buffer.from(writeForm(inBody ? { ...form, client_id: clientId, client_secret: clientSecret } : form)),
  };
}
