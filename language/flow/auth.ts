import { choice, duration, list, object, required, tagged, text, withDefault, type Read } from './shape.ts';

export const authTypes = {
  basic: object(
    'A user name and password.',
    {
      username: required(text('The user.')),
      password: required(text('The password.', { secret: true })),
    },
    { example: 'type: basic\nusername: shop\npassword: ${env.SHOP_PASSWORD}' },
  ),
  bearer: object(
    'A fixed token in the Authorization header.',
    { token: required(text('The token.', { secret: true })) },
    { example: 'type: bearer\ntoken: ${env.TOKEN}' },
  ),
  apiKey: object(
    'A fixed key in a header or a query parameter.',
    {
      key: required(text('The key.', { secret: true })),
      header: text('The header that carries the key. Default: X-API-Key.'),
      query: text('The query parameter that carries the key, in place of a header.'),
    },
    { exclusive: [{ fields: ['header', 'query'] }], example: 'type: apiKey\nkey: ${env.API_KEY}' },
  ),
  oauth2: object(
    'Signs in with OAuth 2 client credentials. For outbound calls only.',
    {
      tokenUrl: required(text('Where tokens are fetched.')),
      clientId: required(text('The client.')),
      clientSecret: required(text("The client's secret.", { secret: true })),
      scope: text('The scopes to ask for, with spaces between them.'),
      audience: text('The service that the token is for, if the token server asks for one.'),
      credentialsIn: withDefault(
        choice("Where the client's id and secret go: in a Basic header, or in the form.", ['header', 'body']),
        'header',
      ),
    },
    {
      example: 'type: oauth2\ntokenUrl: https://example.com/token\nclientId: shop\nclientSecret: ${env.CLIENT_SECRET}',
    },
  ),
  jwt: object(
    'A signed JSON Web Token in the Authorization header. For inbound requests only.',
    {
      key: text('A shared secret, a PEM public key or certificate, a JWK, or the path of a key file.', {
        secret: true,
      }),
      jwksUrl: text("The URL of the issuer's key set, in place of `key`."),
      issuer: text('What `iss` must be.'),
      audience: text('What `aud` must hold.'),
      algorithms: list('The algorithms to allow. Default: all that suit the key.', text('An algorithm.'), {
        orOne: true,
      }),
      clockTolerance: withDefault(duration("How far the issuer's clock may be from this one."), '30s'),
    },
    { exclusive: [{ fields: ['key', 'jwksUrl'], required: true }], example: 'type: jwt\nkey: ${env.JWT_SECRET}' },
  ),
};

export const auth = tagged('A way to sign in, or to check who is calling.', authTypes);
export type Auth = Read<typeof auth>;
export type AuthOf<Type extends Auth['type']> = Extract<Auth, { type: Type }>;

export const defaultKeyHeader = 'X-API-Key';

/** The types that work in one direction only. */
export const oneWayAuth: Partial<Record<Auth['type'], 'inbound' | 'outbound'>> = { oauth2: 'outbound', jwt: 'inbound' };

/** Whether the `key` of a `jwt` auth or a `jose` step is the path of a file, and not the key itself. */
export function namesKeyFile(key: string): boolean {
  return /^[^\n]*\.(?:pem|key|pub|crt|cer|jwk|json)$/i.test(key);
}
