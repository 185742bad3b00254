import { defaultKeyHeader, type Auth } from '../../language/flow/auth.ts';
import { nameOf } from '../../language/flow/model.ts';
import { percentEncode } from '../../language/formats/form.ts';
import { withQuery, type Answer, type Call } from '../connectors/http/call.ts';
import type { Cancellation } from '../engine/cancellation.ts';
import { SetupError } from '../engine/failure.ts';
import { sameName } from './headers.ts';
import { basicCredentials, type AuthContext } from './inbound-auth.ts';

export type Send = (call: Call, cancellation: Cancellation) => Promise<Answer>;

/** Gives a way to send that signs each call in. `sendForToken` reaches any origin. */
export async function signingIn(auth: Auth, send: Send, sendForToken: Send, context: AuthContext): Promise<Send> {
  const adding =
    (name: string, value: string): Send =>
    (call, cancellation) =>
      send(withHeader(call, name, value), cancellation);
  switch (auth.type) {
    case 'basic': {
      const credentials = basicCredentials(auth.username, auth.password);
      context.secrets.add(credentials);
      return adding('Authorization', `Basic ${credentials}`);
    }
    case 'bearer':
      return adding('Authorization', `Bearer ${auth.token}`);
    case 'apiKey': {
      if (auth.query === undefined) return adding(auth.header ?? defaultKeyHeader, auth.key);
      const query = `${percentEncode(auth.query)}=${percentEncode(auth.key)}`;
      return (call, cancellation) => send({ ...call, path: withQuery(call.path, query) }, cancellation);
    }
    case 'oauth2': {
      const tokens = new (await import('./oauth2.ts')).Tokens(auth, sendForToken, context);
      const sendWith = (token: string, call: Call, cancellation: Cancellation) =>
        send(withHeader(call, 'Authorization', `Bearer ${token}`), cancellation);
      return async (call, cancellation) => {
        const token = await tokens.current(cancellation);
        const answer = await sendWith(token, call, cancellation);
        if (answer.status !== 401) return answer;
        tokens.forget(token);
        return sendWith(await tokens.current(cancellation), call, cancellation);
      };
    }
    case 'jwt':
      throw new SetupError(`The auth \`${nameOf(auth)}\` is for inbound requests. To send a token, use \`bearer\`.`);
  }
}

/** A step that sets the header itself has the last word. */
function withHeader(call: Call, name: string, value: string): Call {
  if (Object.keys(call.headers).some((own) => sameName(own, name))) return call;
  return { ...call, headers: { ...call.headers, [name]: value } };
}
