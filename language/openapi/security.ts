import type { Draft } from '../import/draft.ts';
import { literal, type YamlFields } from '../import/yaml.ts';
import type { Part } from './specification.ts';

/** The `auth` that stands for a security scheme. Serving, its secrets are made up; calling, they are the user's to fill in. */
export function authFor(root: Part, schemeName: string, name: string, draft: Draft, isServing: boolean): YamlFields {
  const scheme = [root.get('components').get('securitySchemes'), root.get('securityDefinitions')]
    .map((all) => all.get(schemeName))
    .find(({ exists }) => exists);
  const secret = (field: string) =>
    `\${${draft.secret(`${name} ${field}`, isServing ? crypto.randomUUID() : 'change-me')}}`;
  const type = (scheme?.text('scheme') ?? scheme?.text('type'))?.toLowerCase();
  const place = scheme?.text('in');
  if (type === 'basic') return { type: 'basic', username: secret('username'), password: secret('password') };
  if (type === 'apikey' && (place === 'header' || place === 'query')) {
    return { type: 'apiKey', key: secret('key'), [place]: literal(scheme?.text('name') ?? '') };
  }
  const tokenUrl =
    scheme?.get('flows').get('clientCredentials').text('tokenUrl') ??
    (scheme?.text('flow') === 'application' ? scheme.text('tokenUrl') : undefined);
  if (!isServing && tokenUrl?.startsWith('http')) {
    return {
      type: 'oauth2',
      tokenUrl: literal(tokenUrl),
      clientId: secret('client id'),
      clientSecret: secret('client secret'),
    };
  }
  if (
    isServing &&
    (type === 'oauth2' || type === 'openidconnect' || scheme?.text('bearerFormat')?.toUpperCase() === 'JWT')
  ) {
    draft.note(
      root.file,
      `The auth ${name} takes signed tokens, and checks no scope. Give it your issuer's key or jwksUrl.`,
    );
    return { type: 'jwt', key: secret('key') };
  }
  if (type !== 'bearer')
    draft.note(
      root.file,
      `The security scheme ${schemeName} has no counterpart, so the auth ${name} is a fixed bearer token.`,
    );
  return { type: 'bearer', token: secret('token') };
}
