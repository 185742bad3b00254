import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { atExit } from './at-exit.ts';

export interface ProcessOptions {
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: NodeJS.ProcessEnv;
  /** For servers that refuse to run as root. */
  readonly uid?: number;
  readonly gid?: number;
}

export interface Ended {
  /** Null after a signal. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

const isWindows = process.platform === 'win32';
/** Under mocha's own timeout, so that a failure shows the process's output. */
const patience = 55_000;

/** A child in its own process group. The whole group is killed when the tests end, if it has not been stopped. */
export class TestProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly ended: Promise<Ended>;
  stdout = '';
  stderr = '';
  /** Both streams, as they arrived. */
  output = '';
  #closed = false;
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(command: string, args: readonly string[] = [], options: ProcessOptions = {}) {
    this.child = spawn(command, args, { ...options, env: { ...process.env, ...options.env }, detached: !isWindows });
    for (const stream of ['stdout', 'stderr'] as const) {
      this.child[stream].setEncoding('utf8').on('data', (text: string) => this.#record(stream, text));
    }
    this.child.on('error', (error) => this.#record('stderr', error.message));
    this.child.stdin.on('error', (error) => this.#record('stderr', `stdin: ${error.message}`));
    this.ended = new Promise((resolve) => {
      this.child.on('close', (code) => {
        this.#closed = true;
        this.#events.emit('change');
        resolve({ code, stdout: this.stdout, stderr: this.stderr });
      });
    });
    atExit(() => this.#signalGroup('SIGKILL'));
  }

  /** The first whole line of output that matches, whether it has been printed yet or not; with `nth`, a later one. */
  async waitForLine(wanted: string | RegExp, nth = 1): Promise<string> {
    const signal = AbortSignal.timeout(patience);
    const matches = (line: string) => (typeof wanted === 'string' ? line.includes(wanted) : wanted.test(line));
    for (;;) {
      const line = this.output.split(/\r?\n/).slice(0, -1).filter(matches)[nth - 1];
      if (line !== undefined) return line;
      this.#giveUpIfOver(signal, `a line with ${wanted}`);
      await Promise.allSettled([once(this.#events, 'change', { signal })]);
    }
  }

  async waitForPort(port: number): Promise<void> {
    const signal = AbortSignal.timeout(patience);
    while (!(await accepts(port))) {
      this.#giveUpIfOver(signal, `port ${port}`);
      await sleep(50);
    }
  }

  /** Asks the whole group to end, and waits. Windows has no such request, so there it kills. */
  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Ended> {
    this.#signalGroup(signal);
    return this.ended;
  }

  /** Ends it as a crash would. */
  kill(): Promise<Ended> {
    return this.stop('SIGKILL');
  }

  #record(stream: 'stdout' | 'stderr', text: string): void {
    this[stream] += text;
    this.output += text;
    this.#events.emit('change');
  }

  #giveUpIfOver(signal: AbortSignal, awaited: string): void {
    if (!this.#closed && !signal.aborted) return;
    const cause = this.#closed ? 'ended' : 'timed out';
    throw new Error(
      `Waited for ${awaited}, but ${this.child.spawnfile} ${cause}. It printed:\n${this.output.slice(-5000)}`,
    );
  }

  #signalGroup(signal: NodeJS.Signals): void {
    const { pid } = this.child;
    if (this.#closed || pid === undefined) return;
    try {
      if (isWindows) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
      else process.kill(-pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** Runs a program to its end. */
export function runProcess(
  command: string,
  args: readonly string[],
  { input, ...options }: ProcessOptions & { input?: string | Uint8Array } = {},
): Promise<Ended> {
  const started = new TestProcess(command, args, options);
  started.child.stdin.end(input);
  return started.ended;
}

/** Starts a private server, and waits until it accepts connections on a loopback port or prints a line that matches. */
export async function startServer(
  command: string,
  args: readonly string[],
  { ready, ...options }: ProcessOptions & { ready: number | string | RegExp },
): Promise<TestProcess> {
  const server = new TestProcess(command, args, options);
  await (typeof ready === 'number' ? server.waitForPort(ready) : server.waitForLine(ready));
  return server;
}

// Below the ports that the system hands out, since it could give one away before a slow server has bound it.
// Each test process counts up from a start of its own.
let nextPort = 11_000 + (process.pid % 100) * 200;

export async function freePort(): Promise<number> {
  for (;;) {
    const port = nextPort++;
    const probe = createServer().listen(port, '127.0.0.1');
    const [attempt] = await Promise.allSettled([once(probe, 'listening')]);
    if (attempt.status === 'rejected' && attempt.reason.code === 'EADDRINUSE') continue;
    if (attempt.status === 'rejected') throw attempt.reason;
    await once(probe.close(), 'close');
    return port;
  }
}

async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  const [attempt] = await Promise.allSettled([once(socket, 'connect')]);
  socket.destroy();
  return attempt.status === 'fulfilled';
}
