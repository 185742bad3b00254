import { chmodSync, chownSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { condaPrefix } from '../../scripts/setup/conda.js';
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

type Product = 'mysql' | 'mariadb' | 'postgres';

const password = 'p@ss/word';
const isRoot = process.getuid?.() === 0;
const started = new Map<string, Promise<DatabaseServer>>();

/** Started once for all the tests of a process. */
export function databaseServer(product: Product): Promise<DatabaseServer> {
  if (!started.has(product)) started.set(product, launch(product));
  return started.get(product)!;
}

async function launch(product: Product): Promise<DatabaseServer> {
  provide(need);
  const type = product === 'postgres' ? product : 'mysql';
  const { cert, key } = selfSigned('DNS:localhost');
  const folder = temporaryFolder({ password, 'cert.pem': cert, 'key.pem': key });
  const port = await freePort();
  // PostgreSQL will not run as root.
  const owner = type === 'postgres' && isRoot ? { uid: 65_534, gid: 65_534 } : undefined;
  const options = { cwd: folder, ...owner };
  if (owner) for (const name of ['.', 'key.pem']) chownSync(path.join(folder, name), owner.uid, owner.gid);
  chmodSync(path.join(folder, 'key.pem'), 0o600);
  const run = await { mysql: prepareMysql, mariadb: prepareMariadb, postgres: preparePostgres }[product](
    folder,
    port,
    options,
  );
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

const storeIn = (folder: string) => ['--no-defaults', `--datadir=${folder}/data`, ...(isRoot ? ['--user=root'] : [])];

async function prepareMysql(folder: string, port: number, options: ProcessOptions): Promise<Start> {
  const program = path.join(condaPrefix('mysql', need.conda.mysql), 'bin/mysqld');
  const store = [...storeIn(folder), '--innodb-redo-log-capacity=8M', '--skip-log-bin', '--mysqlx=off'];
  await succeed(program, [...store, '--initialize-insecure'], options);
  return mysqlStart(program, store, folder, port, options);
}

async function prepareMariadb(folder: string, port: number, options: ProcessOptions): Promise<Start> {
  const store = [...storeIn(folder), '--innodb-log-file-size=8M'];
  await succeed('mariadb-install-db', [...store, '--skip-test-db', '--skip-name-resolve'], options);
  return mysqlStart('/usr/sbin/mariadbd', store, folder, port, options);
}

function mysqlStart(program: string, store: string[], folder: string, port: number, options: ProcessOptions): Start {
  writeFileSync(
    path.join(folder, 'init.sql'),
    `create database if not exists shop character set utf8mb4;
create user if not exists shop identified by '${password}';
grant all on shop.* to shop;\n`,
  );
  const network = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${folder}/socket`, '--skip-name-resolve'];
  const files = [`--ssl-cert=${folder}/cert.pem`, `--ssl-key=${folder}/key.pem`, `--init-file=${folder}/init.sql`];
  return () => startServer(program, [...store, ...network, ...files], { ...options, ready: 'ready for connections' });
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
