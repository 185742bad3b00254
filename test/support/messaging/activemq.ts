import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { provide } from '../../../scripts/setup/needs.ts';
import { need } from '../../needs/brokers.ts';
import { selfSigned } from '../certificate.ts';
import { freePort, startServer, TestProcess } from '../processes.ts';
import { temporaryFolder } from '../temporary.ts';
import type { Transport } from './transport.ts';

/** Its letters may also have `isText`, `correlationId` and `replyTo`. */
export interface ActiveMq extends Transport {
  readonly settings: { type: 'activemq'; url: string; username: string; password: string };
  readonly openWirePort: number;
  readonly tlsPort: number;
  /** The path of its certificate, which is for `localhost`. */
  readonly ca: string;
  stop(): Promise<unknown>;
}

const username = 'shop';
const password = 'p@ss:word';
const libraries = '/usr/share/activemq/lib/*:/usr/share/activemq/lib/optional/*';

/** A private broker, with ActiveMQ's own Java client as the other party. The caller stops it. */
export async function startActiveMq(): Promise<ActiveMq> {
  provide(need);
  const { cert, key } = selfSigned('DNS:localhost');
  const folder = temporaryFolder({ 'cert.pem': cert, 'key.pem': key });
  const [openWirePort, port, tlsPort] = await Promise.all([1, 2, 3].map(() => freePort()));
  const ca = path.join(folder, 'cert.pem');
  execFileSync('openssl', 'pkcs12 -export -in cert.pem -inkey key.pem -out keys.p12 -passout pass:keys'.split(' '), {
    cwd: folder,
  });
  const sources = ['ActiveMqBroker.java', 'ActiveMqClient.java'].map((name) => path.join(import.meta.dirname, name));
  execFileSync('javac', ['-J-XX:TieredStopAtLevel=1', '-proc:none', '-cp', libraries, '-d', folder, ...sources]);
  const java = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xmx512m', '-cp', `${folder}:${libraries}`];
  const ports = [openWirePort, port, tlsPort].map(String);
  const start = () =>
    startServer('java', [...java, 'ActiveMqBroker', folder, ...ports, username, password], {
      ready: 'The broker is ready',
    });
  const client = new TestProcess('java', [
    ...java,
    'ActiveMqClient',
    `tcp://127.0.0.1:${openWirePort}`,
    username,
    password,
  ]);
  const answers = createInterface({ input: client.child.stdout })[Symbol.asyncIterator]();
  let server = await start();

  async function ask(order: object) {
    client.child.stdin.write(`${JSON.stringify(order)}\n`);
    const { value } = await answers.next();
    if (value === undefined) throw new Error(`The Java client ended:\n${client.stderr}`);
    return JSON.parse(value).map((letter) => ({ ...letter, body: Buffer.from(letter.body, 'base64') }));
  }

  return {
    settings: { type: 'activemq', url: `stomp://127.0.0.1:${port}`, username, password },
    openWirePort,
    tlsPort,
    ca,
    put: (queue, letters) =>
      ask({ queue, letters: letters.map((each) => ({ ...each, body: each.body.toString('base64') })) }),
    drain: (queue) => ask({ queue }),
    async crash(whileDown) {
      await server.kill();
      await whileDown().finally(async () => (server = await start()));
    },
    stop: () => Promise.all([server.kill(), client.kill()]),
  };
}
