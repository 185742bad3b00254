import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { freePort } from '../processes.ts';

const api = { metadata: 3, findCoordinator: 10, saslHandshake: 17, apiVersions: 18, saslAuthenticate: 36 };
const saslAuthenticationFailed = 58;
const account = { username: 'shop', password: 'p@ss/word' };

function int(value: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeIntBE(value, 0, bytes);
  return buffer;
}

/** Calls `each` with every whole request or response, which starts with its length. */
function onFrames(socket: Socket, each: (frame: Buffer) => void): void {
  let rest = Buffer.alloc(0);
  socket.on('data', (piece: Buffer) => {
    rest = Buffer.concat([rest, piece]);
    for (let size; rest.length >= 4 && rest.length >= (size = 4 + rest.readInt32BE()); rest = rest.subarray(size))
      each(rest.subarray(0, size));
  });
}

/**
 * Stands before a mock cluster of one broker, and adds what that lacks: SASL PLAIN, outages, and with `certificate`
 * TLS. It gives its own address as the broker's, so that no connection goes round it. It starts out shut.
 */
export async function gateTo(brokerPort: number, certificate?: { cert: string; key: string }) {
  const [host, port] = [certificate ? 'localhost' : '127.0.0.1', await freePort()];
  const brokerAddress = Buffer.concat([Buffer.from('127.0.0.1'), int(brokerPort, 4)]);
  const ownAddress = Buffer.concat([Buffer.from(host), int(port, 4)]);
  const sockets = new Set<Socket>();

  function serve(near: Socket) {
    const far = connect({ port: brokerPort, host: '127.0.0.1', noDelay: true });
    const lookUps = new Set<number>();
    let isSignedIn = false;
    for (const socket of [near, far]) {
      sockets.add(socket.on('error', () => {}));
      socket.on('close', () => [near, far].forEach((each) => sockets.delete(each.destroy())));
    }
    onFrames(near, (request) => {
      const [key, id] = [request.readInt16BE(4), request.readInt32BE(8)];
      const answer = (...parts: Buffer[]) => {
        const body = Buffer.concat([int(id, 4), ...parts]);
        near.write(Buffer.concat([int(body.length, 4), body]));
      };
      if (key === api.saslHandshake) return answer(int(0, 2), int(0, 4));
      if (key === api.saslAuthenticate) {
        isSignedIn = request.includes(`\0${account.username}\0${account.password}`);
        // Version 2: no tags, the error, no message, no bytes, no expiry, no tags.
        const error = int(isSignedIn ? 0 : saslAuthenticationFailed, 2);
        return answer(int(0, 1), error, int(0, 1), int(1, 1), Buffer.alloc(8), int(0, 1));
      }
      if (!isSignedIn && key !== api.apiVersions) return near.destroy();
      if (key === api.metadata || key === api.findCoordinator) lookUps.add(id);
      return far.write(request);
    });
    onFrames(far, (response) => {
      const at = lookUps.delete(response.readInt32BE(4)) ? response.indexOf(brokerAddress) : -1;
      if (at >= 0) ownAddress.copy(response, at);
      near.write(response);
    });
  }

  const options = { noDelay: true, ...certificate };
  const server = (certificate ? createTlsServer(options, serve) : createServer(options, serve)).unref();
  return {
    settings: { url: `${certificate ? 'kafka+ssl' : 'kafka'}://${host}:${port}`, ...account },
    open: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    shut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
