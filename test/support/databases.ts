import { chmodSync, chownSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { provide } from '../../scripts/setup/needs.ts';
import { need } from '../needs/databases.ts';
import { selfSigned } from './certificate.ts';
import { freePort, runProcess, startServer, type ProcessOptions, type TestProcess } from './processes.ts';
import { temporaryFolder } from './temporary.ts';

/** A private server with an empty database. It takes TLS too, with a certificate for `localhost`. */
export interface DatabaseServer {
  readonly settings: { type: 'mysql' | 'postgres'; url: string; username: string; password: string };
  /** The path of its certificate. */
  readonly ca: string;
  stop(): Promise<unknown>;
  start(): Promise<unknown>;
}

const password = 'p@ss/word';
const started = new Map<string, Promise<DatabaseServer>>();

/** Started once for all the tests of a process. */
export function databaseServer(type: 'mysql' | 'postgres'): Promise<DatabaseServer> {
  if (!started.has(type)) started.set(type, launch(type));
  return started.get(type)!;
}

async function launch(type: 'mysql' | 'postgres'): Promise<DatabaseServer> {
  provide(need);
  const { cert, key } = selfSigned('DNS:localhost');
  const folder = temporaryFolder({ password, 'cert.pem': cert, 'key.pem': key });
  const port = await freePort();
  // Neither server runs as root.
  const owner = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  const options = { cwd: folder, ...owner };
  if (owner) for (const name of ['.', 'key.pem']) chownSync(path.join(folder, name), owner.uid, owner.gid);
  chmodSync(path.join(folder, 'key.pem'), 0o600);
  const run = await (type === 'mysql' ? prepareMariadb : preparePostgres)(folder, port, options);
  let server = await run();
  return {
    settings: {
      type,
      url: `${type}://127.0.0.1:${port}/${type === 'mysql' ? 'shop' : type}`,
      username: 'shop',
      password,
    },
    ca: path.join(folder, 'cert.pem'),
    stop: () => server.stop(type === 'mysql' ? 'SIGTERM' : 'SIGINT'),
    start: async () => (server = await run()),
  };
}

type Start = () => Promise<TestProcess>;

async function prepareMariadb(folder: string, port: number, options: ProcessOptions): Promise<Start> {
  const store = ['--no-defaults', `--datadir=${folder}/data`, '--innodb-log-file-size=8M'];
  await succeed('mariadb-install-db', [...store, '--skip-test-db', '--skip-name-resolve'], options);
  writeFileSync(
    path.join(folder, 'init.sql'),
    `create database if not exists shop character set utf8mb4;
create user if not exists shop identified by '${password}';
grant all on shop.* to shop;\n`,
  );
  const network = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${folder}/socket`, '--skip-name-resolve'];
  const files = [`--ssl-cert=${folder}/cert.pem`, `--ssl-key=${folder}/key.pem`, `--init-file=${folder}/init.sql`];
  return () =>
    startServer('/usr/sbin/mariadbd', [...store, ...network, ...files], { ...options, ready: 'ready for connections' });
}

async function preparePostgres(folder: string, port: number, options: ProcessOptions): Promise<Start> {
  const [version] = readdirSync('/usr/lib/postgresql').sort().reverse();
  const bin = `/usr/lib/postgresql/${version}/bin`;
  const setUp = '-D data -U shop --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  await succeed(`${bin}/initdb`, setUp.split(' '), options);
  const settings = [
    'ssl=on',
    `ssl_cert_file=${folder}/cert.pem`,
    `ssl_key_file=${folder}/key.pem`,
    'timezone=UTC',
    'fsync=off',
  ];
  const args = [
    '-D',
    'data',
    '-h',
    '127.0.0.1',
    '-p',
    String(port),
    '-k',
    '',
    ...settings.flatMap((each) => ['-c', each]),
  ];
  return () => startServer(`${bin}/postgres`, args, { ...options, ready: 'ready to accept connections' });
}

async function succeed(command: string, args: string[], options: ProcessOptions): Promise<void> {
  const { code, stdout, stderr } = await runProcess(command, args, options);
  if (code !== 0) throw new Error(`${command} failed:\n${stdout}${stderr}`);
}
