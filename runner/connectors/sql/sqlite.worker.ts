// This worker is a process and not a thread, because nothing but a kill stops a statement in node:sqlite.
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { SqliteExecutor } from './sqlite-executor.ts';
import type { SqliteRequest } from './sqlite-messages.ts';

function serve(script: string, file: string): void {
  const executor = new SqliteExecutor(file);
  process.on('message', (request: SqliteRequest) => process.send?.(executor.handle(request)));
  process.on('disconnect', () => {
    executor.close();
    process.exit();
  });
  // Ctrl+C reaches the whole process group, but the runner still has runs to finish.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  new Worker(script, { workerData: process.ppid }).unref();
}

/** If the runner is killed during an endless statement, only another thread can notice. */
function dieWith(runner: number): void {
  setInterval(() => {
    if (!isParent(runner)) process.kill(process.pid, 'SIGKILL');
  }, 500);
}

/** An orphan gets a new parent, except on Windows. */
function isParent(pid: number): boolean {
  try {
    return process.ppid === pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

const [, script = '', file = ''] = process.argv;
if (isMainThread) serve(script, file);
else dieWith(workerData);
