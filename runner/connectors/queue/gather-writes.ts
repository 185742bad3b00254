import type { Writable } from 'node:stream';

/** Sends all that is written in one tick in one system call. Clients of brokers write each small frame by itself. */
export function gatherWrites(socket: Writable): void {
  const { write } = socket;
  const flush = () => socket.uncork();
  socket.write = (...args: unknown[]) => {
    if (!socket.writableCorked) {
      socket.cork();
      process.nextTick(flush);
    }
    return Reflect.apply(write, socket, args) as boolean;
  };
}
