import { boolean, object, text, type ConnectorCategory, type Fields, type Model, type ObjectShape } from '../shape.ts';

export type QueueFeature = 'topics' | 'replies';

/** What the rules must know of a type of queue connector. */
interface QueueTraits {
  readonly lacks?: readonly QueueFeature[];
  /** Its queues are folders, so it honours a trigger's `pattern`, `minAge`, `poll` and `archive`. */
  readonly hasFolders?: boolean;
}

export type ConnectorType<T = unknown> = ObjectShape<T> & QueueTraits & { readonly category: ConnectorCategory };

/** Fields of the same name have the same form in every type, since an environment may set one without naming the type. */
export function connectorType<F extends Fields>(
  category: ConnectorCategory,
  description: string,
  fields: F,
  example: string,
  traits?: QueueTraits,
): ConnectorType<Model<F>> {
  return { ...object(description, fields, { example }), category, ...traits };
}

export const credentialFields = {
  username: text('The user to sign in as.'),
  password: text('The password. Keep it in `.env`, and write `${env.NAME}` here.', { secret: true }),
};

export const tls = object(
  "TLS settings. Each certificate or key is PEM text, or a file's path from the project's folder.",
  {
    cert: text('The certificate to present.'),
    key: text('The private key of `cert`.'),
    passphrase: text('The passphrase of `key`.', { secret: true }),
    ca: text(
      "The authority that the other side's certificate must come from. On a listener, it makes client certificates required.",
    ),
    verify: boolean(
      'False accepts any certificate from the other side, which is safe only in development. Default: true.',
    ),
  },
);
