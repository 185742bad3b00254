import assert from 'node:assert/strict';
import { selfSigned } from '../certificate.ts';
import { makeProject, startCli } from '../cli.ts';
import { freePort } from '../processes.ts';
import { embeddedTransport } from './embedded.ts';

/** A runner with no flows that serves its queues. Messages go in by plain HTTP, and come out of its store by plain SQL. */
export async function httpQueueTransport() {
  const [port, tlsPort] = [await freePort(), await freePort()];
  const { cert, key } = selfSigned('DNS:localhost');
  const account = { type: 'http-queue', username: 'till', password: 'p@ss é' };
  const url = `http://127.0.0.1:${port}`;
  const connectors = {
    broker: { ...account, listen: url },
    secure: { ...account, listen: `https://127.0.0.1:${tlsPort}/queues`, tls: { cert, key }, maxBodySize: '1KB' },
  };
  const project = makeProject({ 'millrace.yaml': JSON.stringify({ connectors }) });
  const store = await embeddedTransport();
  const start = async () => {
    const runner = startCli(['run', project, '--data', store.data]);
    await runner.waitForLine('ready');
    return runner;
  };
  let server = await start();
  const authorization = `Basic ${Buffer.from(`${account.username}:${account.password}`).toString('base64')}`;
  const call = (name: string, body: unknown, headers = {}) =>
    fetch(`${url}/v1/${name}`, {
      method: 'POST',
      headers: { authorization, 'content-type': 'application/json', connection: 'close', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  return {
    settings: { ...account, url },
    secure: { ...account, url: `https://localhost:${tlsPort}/queues`, tls: { ca: cert } },
    server: { project, data: store.data },
    call,
    drain: store.drain,
    async put(name, letters) {
      const sends = letters.map((letter) => ({
        to: { name },
        message: { ...letter, body: letter.body.toString('base64') },
      }));
      assert.equal((await call('commit', { changes: [{ sends }] })).status, 200);
    },
    async crash(whileDown) {
      await server.kill();
      await whileDown();
      server = await start();
    },
    stop: () => server.stop(),
  };
}
