import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { provide } from '../../../scripts/setup/needs.ts';
import { need } from '../../needs/file-servers.ts';
import { selfSigned } from '../certificate.ts';
import { freePort, startServer, type TestProcess } from '../processes.ts';
import { temporaryFolder, type Files } from '../temporary.ts';
import { folderTransport } from './folders.ts';

// Each server runs without privileges, and knows one user from a file of its own, so no account is made on the machine.

const account = { username: 'shop', password: 'p@ss/word' };
const owner =
  process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : { uid: process.getuid?.(), gid: process.getgid?.() };

function makeHome(files: (home: string) => Files): string {
  provide(need);
  const home = temporaryFolder();
  const hashed = execFileSync('openssl', ['passwd', '-5', account.password], { encoding: 'utf8' }).trim();
  const accounts = {
    passwd: `shop:${hashed}:${owner.uid}:${owner.gid}::${home}:/bin/sh\n`,
    group: `shop:x:${owner.gid}:\n`,
  };
  for (const [name, text] of Object.entries({ ...accounts, ...files(home) })) {
    fs.writeFileSync(path.join(home, name), text, { mode: 0o600 });
  }
  fs.mkdirSync(path.join(home, 'my files é'));
  for (const name of ['.', ...fs.readdirSync(home)]) fs.chownSync(path.join(home, name), owner.uid, owner.gid);
  return home;
}

function runAs(home: string) {
  const env = {
    LD_PRELOAD: 'libnss_wrapper.so',
    NSS_WRAPPER_PASSWD: `${home}/passwd`,
    NSS_WRAPPER_GROUP: `${home}/group`,
  };
  return { ...owner, env };
}

async function serving<Settings extends object>(home: string, settings: Settings, start: () => Promise<TestProcess>) {
  const root = path.join(home, 'my files é');
  let server = await start();
  // Each connection has a process of its own, which leaves the server's group.
  const kill = async () => {
    const childrenOf = (pid) => fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    const end = (pid) => {
      try {
        process.kill(pid, 'SIGSTOP');
        for (const child of childrenOf(pid)) end(Number(child));
        process.kill(pid, 'SIGKILL');
      } catch (error) {
        if (!['ESRCH', 'ENOENT'].includes(error.code)) throw error;
      }
    };
    end(server.child.pid);
    await server.ended;
  };
  return {
    ...folderTransport(root, {}),
    settings: { ...account, ...settings, pollInterval: '50ms' },
    stop: kill,
    async crash(whileDown: () => Promise<void>) {
      await kill();
      await whileDown();
      server = await start();
    },
  };
}

function newKey(type: string, passphrase = ''): { key: string; publicKey: string } {
  const file = path.join(temporaryFolder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', passphrase, '-a', '1', '-f', file]);
  return { key: fs.readFileSync(file, 'utf8'), publicKey: fs.readFileSync(`${file}.pub`, 'utf8') };
}

/** OpenSSH, with host keys of two kinds. The user has a password, and a key whose passphrase is `open sesame`. */
export async function startSftp() {
  provide(need);
  const port = await freePort();
  const [first, second, user] = [newKey('ed25519'), newKey('ecdsa'), newKey('ed25519', 'open sesame')];
  const home = makeHome((folder) => ({
    first: first.key,
    second: second.key,
    authorized: user.publicKey,
    config: `ListenAddress 127.0.0.1:${port}
HostKey ${folder}/first
HostKey ${folder}/second
AuthorizedKeysFile ${folder}/authorized
StrictModes no
UsePAM no
PidFile none
Subsystem sftp internal-sftp -u 0\n`,
  }));
  const start = () =>
    startServer('/usr/sbin/sshd', ['-D', '-e', '-f', `${home}/config`], { ...runAs(home), ready: 'Server listening' });
  const settings = { type: 'sftp', url: `sftp://127.0.0.1:${port}/~/my files é`, hostKey: first.publicKey };
  return { ...(await serving(home, settings, start)), secondHostKey: second.publicKey, privateKey: user.key };
}

/** ProFTPD. Its first port takes plain FTP and explicit TLS, and its second implicit TLS. */
export async function startFtp() {
  const [port, implicitPort] = [await freePort(), await freePort()];
  const { cert, key } = selfSigned('DNS:localhost');
  const home = makeHome((folder) => ({
    'cert.pem': cert,
    'key.pem': key,
    config: `LoadModule mod_tls.c
ServerName test
ServerType standalone
DefaultAddress 127.0.0.1
SocketBindTight on
UseIPv6 off
UseReverseDNS off
Port ${port}
PidFile ${folder}/pid
ScoreboardFile off
DelayEngine off
DelayTable none
ControlsEngine off
ControlsSocket ${folder}/controls
User shop
Group shop
<Global>
  AuthOrder mod_auth_file.c
  AuthUserFile ${folder}/passwd
  AuthGroupFile ${folder}/group
  WtmpLog off
  TransferLog none
  AllowOverwrite on
  Umask 0
  TLSEngine on
  TLSECCertificateFile ${folder}/cert.pem
  TLSECCertificateKeyFile ${folder}/key.pem
</Global>
<VirtualHost 127.0.0.1>
  Port ${implicitPort}
  TLSOptions UseImplicitSSL
</VirtualHost>\n`,
  }));
  const start = () => startServer('/usr/sbin/proftpd', ['-n', '-c', `${home}/config`], { ...runAs(home), ready: port });
  const settings = { type: 'ftp', url: `ftp://127.0.0.1:${port}/my files é` };
  return { ...(await serving(home, settings, start)), port, implicitPort, ca: cert };
}
