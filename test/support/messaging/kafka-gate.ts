import { EventEmitter, once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { freePort } from '../processes.ts';

const api = {
  metadata: 3,
  findCoordinator: 10,
  syncGroup: 14,
  saslHandshake: 17,
  apiVersions: 18,
  saslAuthenticate: 36,
};
const saslAuthenticationFailed = 58;
const account = { username: 'shop', password: 'p@ss/word' };

function int(value: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeIntBE(value, 0, bytes);
  return buffer;
}

function framed(...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([int(body.length, 4), body]);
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

/** Cuts a topic in a Metadata response of version 2 down to its first partition. */
function withOnePartition(response: Buffer, topic: string): Buffer {
  const found = response.indexOf(Buffer.concat([int(topic.length, 2), Buffer.from(topic)]));
  if (found < 0) return response;
  const [countAt, partitionBytes] = [found + 2 + topic.length + 1, 26];
  const first = response.subarray(countAt + 4, countAt + 4 + partitionBytes);
  const rest = response.subarray(countAt + 4 + partitionBytes * response.readInt32BE(countAt));
  return framed(response.subarray(4, countAt), int(1, 4), first, rest);
}

/**
 * Kafka answers a member that asks for its partitions after the leader has dealt them. The mock refuses it, and so
 * starts one rebalance after another. Gives a function that passes on a SyncGroup request, the leader's last.
 */
function leaderLast() {
  const asked = new Map<string, number>();
  const events = new EventEmitter();
  return async (request: Buffer, far: Socket) => {
    const afterText = (at: number) => at + 2 + Math.max(0, request.readInt16BE(at));
    const groupAt = afterText(12);
    const memberAt = afterText(groupAt) + 4;
    const generation = request.toString('hex', groupAt, memberAt);
    const members = request.readInt32BE(afterText(afterText(memberAt)));
    asked.set(generation, (asked.get(generation) ?? 0) + 1);
    // A member that was killed never asks.
    const signal = AbortSignal.timeout(1000);
    while (asked.get(generation) < members && !signal.aborted) await once(events, 'asked', { signal }).catch(() => {});
    far.write(request, () => setTimeout(() => events.emit('asked'), 20));
  };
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
  const singlePartition = new Set<string>();
  const sync = leaderLast();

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
      const answer = (...parts: Buffer[]) => near.write(framed(int(id, 4), ...parts));
      if (key === api.saslHandshake) return answer(int(0, 2), int(0, 4));
      if (key === api.saslAuthenticate) {
        isSignedIn = request.includes(`\0${account.username}\0${account.password}`);
        // Version 2: no tags, the error, no message, no bytes, no expiry, no tags.
        const error = int(isSignedIn ? 0 : saslAuthenticationFailed, 2);
        return answer(int(0, 1), error, int(0, 1), int(1, 1), Buffer.alloc(8), int(0, 1));
      }
      if (!isSignedIn && key !== api.apiVersions) return near.destroy();
      if (key === api.metadata || key === api.findCoordinator) lookUps.add(id);
      return key === api.syncGroup ? sync(request, far) : far.write(request);
    });
    onFrames(far, (response) => {
      const at = lookUps.delete(response.readInt32BE(4)) ? response.indexOf(brokerAddress) : -1;
      if (at >= 0) ownAddress.copy(response, at);
      near.write(at < 0 ? response : [...singlePartition].reduce(withOnePartition, response));
    });
  }

  const options = { noDelay: true, ...certificate };
  const server = (certificate ? createTlsServer(options, serve) : createServer(options, serve)).unref();
  return {
    settings: { url: `${certificate ? 'kafka+ssl' : 'kafka'}://${host}:${port}`, ...account },
    /** The topics that are to seem to have one partition. */
    singlePartition,
    open: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    shut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
