import path from 'node:path';
import { connect, type ConfirmChannel } from 'amqplib';
import { condaPrefix } from '../../../scripts/setup/conda.js';
import { provide } from '../../../scripts/setup/needs.ts';
import { need } from '../../needs/brokers.ts';
import { selfSigned } from '../certificate.ts';
import { freePort, startServer } from '../processes.ts';
import { temporaryFolder, writeFiles } from '../temporary.ts';
import type { Letter, Transport } from './transport.ts';

export interface RabbitMq extends Transport {
  readonly settings: { type: 'rabbitmq'; url: string; username: string; password: string; queueType: string };
  readonly port: number;
  readonly tlsPort: number;
  /** The path of its certificate, which is for `localhost`. */
  readonly ca: string;
  /** Works on a channel of a new connection. */
  withChannel<T>(work: (channel: ConfirmChannel) => Promise<T>): Promise<T>;
  stop(): Promise<unknown>;
}

const username = 'shop';
const password = 'p@ss/word';

/** A private broker: Debian's 3.10 or conda-forge's 4. The caller stops it. */
export async function startRabbitMq(major: 3 | 4, queueType = 'classic'): Promise<RabbitMq> {
  provide(need);
  const prefix = major === 4 ? condaPrefix('rabbitmq', need.conda.rabbitmq) : '/usr';
  const { cert, key } = selfSigned('DNS:localhost');
  const folder = temporaryFolder({ 'cert.pem': cert, 'key.pem': key });
  const [port, tlsPort, distribution, epmdPort] = await Promise.all([1, 2, 3, 4].map(() => freePort()));
  const ca = path.join(folder, 'cert.pem');
  writeFiles(folder, {
    plugins: '[].',
    'rabbitmq.conf': `
listeners.tcp.1 = 127.0.0.1:${port}
listeners.ssl.1 = 127.0.0.1:${tlsPort}
ssl_options.certfile = ${ca}
ssl_options.keyfile = ${folder}/key.pem
distribution.listener.interface = 127.0.0.1
default_user = ${username}
default_pass = ${password}
log.console = true
`,
  });
  const env = {
    PATH: `${prefix}/bin${path.delimiter}${process.env.PATH}`,
    HOME: folder,
    ERL_EPMD_PORT: String(epmdPort),
    ERL_EPMD_ADDRESS: '127.0.0.1',
    RABBITMQ_NODENAME: `test${port}@localhost`,
    RABBITMQ_CONFIG_FILE: `${folder}/rabbitmq.conf`,
    RABBITMQ_MNESIA_BASE: `${folder}/data`,
    RABBITMQ_LOG_BASE: `${folder}/log`,
    RABBITMQ_ENABLED_PLUGINS_FILE: `${folder}/plugins`,
    RABBITMQ_DIST_PORT: String(distribution),
    // Erlang's schedulers otherwise spin while idle, and starve the other processes of a small machine.
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '+sbwt none +sbwtdcpu none +sbwtdio none',
  };
  // Left to itself, Erlang starts its name server as a daemon that outlives the tests.
  const epmd = await startServer(`${prefix}/bin/epmd`, [], { env, ready: epmdPort });
  const script = `${prefix}/lib/rabbitmq/${major === 4 ? 'sbin' : 'bin'}/rabbitmq-server`;
  const start = () => startServer(script, [], { env, cwd: folder, ready: 'Server startup complete' });
  let server = await start();

  async function withChannel(work) {
    const connection = await connect({ hostname: '127.0.0.1', port, username, password }, { noDelay: true });
    connection.on('error', () => {});
    try {
      const channel = (await connection.createConfirmChannel()).on('error', () => {});
      const result = await work(channel);
      await channel.close();
      return result;
    } finally {
      await connection.close();
    }
  }
  const exists = (queue) => withChannel((channel) => channel.checkQueue(queue)).catch(() => false);

  return {
    settings: { type: 'rabbitmq', url: `amqp://127.0.0.1:${port}`, username, password, queueType },
    port,
    tlsPort,
    ca,
    withChannel,
    async put(queue, letters) {
      const isMissing = !(await exists(queue));
      await withChannel(async (channel) => {
        if (isMissing) await channel.assertQueue(queue, { arguments: { 'x-queue-type': queueType } });
        for (const { body, ...properties } of letters)
          channel.sendToQueue(queue, body, { ...properties, persistent: true });
        await channel.waitForConfirms();
      });
    },
    async drain(queue) {
      if (!(await exists(queue))) return [];
      return withChannel(async (channel) => {
        const letters: Letter[] = [];
        for (let raw; (raw = await channel.get(queue, { noAck: true }));)
          letters.push({ ...raw.properties, body: raw.content });
        return letters;
      });
    },
    async crash(whileDown) {
      await server.kill();
      await whileDown().finally(async () => (server = await start()));
    },
    recoveryLog: () => server.output.replace(/^(?!.*(?:queue|recover|\[error\])).*\n/gim, ''),
    stop: () => Promise.all([server.kill(), epmd.kill()]),
  };
}

/** The same broker, for the `amqp10` connector. The other party still speaks AMQP 0-9-1. */
export function overAmqp10(broker: RabbitMq) {
  return { ...broker, settings: { type: 'amqp10', url: broker.settings.url, username, password } };
}
