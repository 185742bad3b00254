import { boolean, duration, list, required, size, text, withDefault } from '../shape.ts';
import { connectorType, credentialFields, tls } from './connector-type.ts';

function folderFields(pollInterval: string) {
  return {
    pollInterval: withDefault(
      duration('How often to look for new files, where a trigger has no `poll`.'),
      pollInterval,
    ),
    maxBodySize: withDefault(
      size('The largest file that a flow reads whole. For a streamed file it caps each item.'),
      '32MB',
    ),
    keepHeaders: withDefault(
      boolean("Keeps a message's headers in a hidden folder beside its file. With false, only the file is written."),
      true,
    ),
  };
}

const traits = { lacks: ['topics', 'replies'], hasFolders: true } as const;

export const fileConnector = connectorType(
  'queue',
  'Queues that are folders on this machine. Each file is a message.',
  { url: required(text("The root folder, from the project's folder, or a `file:` URL.")), ...folderFields('500ms') },
  '{ type: file, url: exchange }',
  traits,
);

export const sftpConnector = connectorType(
  'queue',
  'Queues that are folders on an SFTP server. Each file is a message.',
  {
    url: required(text("The root folder: `sftp://HOST/PATH`, or `sftp://HOST/~/PATH` from the user's home folder.")),
    hostKey: required(
      list("The server's keys that are trusted.", text('A fingerprint (`SHA256:…`) or a public key.'), { orOne: true }),
    ),
    ...credentialFields,
    privateKey: text("The key to sign in with: PEM text, or a file's path from the project's folder."),
    passphrase: text('The passphrase of `privateKey`.', { secret: true }),
    ...folderFields('5s'),
  },
  '{ type: sftp, url: "sftp://example.com/exchange", hostKey: "${env.HOST_KEY}", username: shop, privateKey: id_ed25519 }',
  traits,
);

export const ftpConnector = connectorType(
  'queue',
  'Queues that are folders on an FTP server. Each file is a message.',
  {
    url: required(
      text('The root folder: `ftpes://HOST/PATH` for explicit TLS, `ftps://` for implicit TLS, or `ftp://` for none.'),
    ),
    ...credentialFields,
    tls,
    ...folderFields('5s'),
  },
  '{ type: ftp, url: "ftpes://example.com/exchange", username: shop, password: "${env.FTP_PASSWORD}" }',
  traits,
);
