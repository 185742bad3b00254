import { hash } from 'node:crypto';
import ssh2, { type ConnectConfig, type ServerHostKeyAlgorithm } from 'ssh2';
import type { ConnectorOf } from '../../../../language/flow/connector.ts';
import { SetupError } from '../../../engine/failure.ts';
import type { ConnectorContext } from '../../connection.ts';
import { readPem } from '../../tls.ts';
import type { QueueConnector } from '../contract.ts';
import { openFolders } from '../folders/connector.ts';
import { pathIn, serverTimeout } from '../folders/remote.ts';
import { serverAddress } from '../server-address.ts';
import { SftpFiles } from './files.ts';

type Settings = ConnectorOf<'sftp'>;

/** A server has a key of each kind, and shows only the one that is asked for. */
const keyKinds: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];

export async function open(settings: Settings, context: ConnectorContext): Promise<QueueConnector> {
  const { url, host, port, username, password } = await serverAddress(settings, { sftp: { port: 22 } }, context);
  const owner = `the connector \`${context.name}\``;
  const key = await privateKeyOf(settings, owner, context);
  if (!username || !(password || key)) {
    throw new SetupError(`To sign in, ${owner} needs a \`username\`, and a \`password\` or a \`privateKey\`.`);
  }
  const trusted = settings.hostKey.map((written) => fingerprintIn(written, owner));
  const config = { host, port, username, ...key, ...(password && { password, tryKeyboard: true }) };
  // As in curl, `/~/` is the user's home folder.
  const path = pathIn(url);
  const root = /^~(?:\/|$)|^$/.test(path) && url.pathname !== '/' ? `.${path.slice(1)}` : `/${path}`;
  return openFolders(settings, context, {
    description: `SFTP at ${host}:${port}`,
    dial: async (lost) => SftpFiles.open(await connectToTrusted(config, trusted), root, lost),
  });
}

async function privateKeyOf({ privateKey: written, passphrase }: Settings, owner: string, context: ConnectorContext) {
  if (written === undefined) return undefined;
  const privateKey = await readPem(written, context.projectFolder, `\`privateKey\` of ${owner}`);
  context.secrets.add(privateKey);
  const parsed = ssh2.utils.parseKey(privateKey, passphrase);
  if (parsed instanceof Error) throw new SetupError(`The \`privateKey\` of ${owner} cannot be used: ${parsed.message}`);
  return { privateKey, ...(passphrase !== undefined && { passphrase }) };
}

const fingerprintOf = (key: Buffer) => `SHA256:${hash('sha256', key, 'base64').replace(/=$/, '')}`;

/** Takes what `ssh-keygen -l` prints, a public key, or a line of known_hosts. */
function fingerprintIn(written: string, owner: string): string {
  const [, fingerprint, key] = /(SHA256:[\w+/]{43})|(?:^|\s)(AAAA[\w+/]+=*)/.exec(written) ?? [];
  if (fingerprint ?? key) return fingerprint ?? fingerprintOf(Buffer.from(key!, 'base64'));
  throw new SetupError(`The \`hostKey\` of ${owner} must be like SHA256:… or ssh-ed25519 AAAA….`);
}

/** Nothing about the user is sent until the server has shown a trusted key. */
async function connectToTrusted(config: ConnectConfig, trusted: readonly string[]): Promise<ssh2.Client> {
  const shown: string[] = [];
  for (let kinds = keyKinds; kinds.length > 0;) {
    let refused: string | undefined;
    const hostVerifier = (key: Buffer) => {
      if (trusted.includes(fingerprintOf(key))) return true;
      refused = key.toString('latin1', 4, 4 + key.readUInt32BE());
      shown.push(`${fingerprintOf(key)} (${refused})`);
      return false;
    };
    try {
      return await connect({ ...config, hostVerifier, algorithms: { serverHostKey: kinds } });
    } catch (error) {
      const { level } = error as { level?: string };
      if (level === 'client-authentication') throw new SetupError('it refused the user name, password or key.');
      if (refused === undefined && !(shown.length > 0 && level === 'handshake')) throw error;
      const others = kinds.filter((kind) => kind.replace(/^rsa-.*/, 'ssh-rsa') !== refused);
      kinds = others.length < kinds.length ? others : [];
    }
  }
  const advice = "If the server's owner confirms one of these, put it in `hostKey`.";
  throw new SetupError(`it has no key that \`hostKey\` names. It showed ${shown.join(' and ')}. ${advice}`);
}

function connect(config: ConnectConfig): Promise<ssh2.Client> {
  return new Promise((resolve, reject) => {
    const client = new ssh2.Client();
    const fail = (error: Error) => {
      reject(error);
      client.destroy();
    };
    client.on('error', fail).on('close', () => reject(new Error('it closed the connection')));
    // Many servers ask for the password this way only.
    client.on('keyboard-interactive', (_name, _text, _language, prompts, answer) =>
      answer(prompts.map(() => config.password ?? '')),
    );
    client.on('ready', () => resolve(client));
    client.connect({ ...config, readyTimeout: serverTimeout, keepaliveInterval: serverTimeout / 3 }).setNoDelay(true);
  });
}
