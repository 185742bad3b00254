import { fork, type ChildProcess } from 'node:child_process';
import { Bytes, isNumber, toText, type Value } from '../../../language/values/value.ts';
import { downstreamFailure } from '../../engine/failure.ts';
import { workerFile } from '../../worker-file.ts';
import { exactNumber, rowsOf } from './columns.ts';
import type { SqlResult } from './database.ts';
import type { Session, Statement } from './session.ts';
import type { Cell, SqliteReply, SqliteRequest } from './sqlite-messages.ts';

/** A connection to an SQLite file, held by a worker process. */
export class SqliteSession implements Session {
  ended = false;
  readonly #worker: ChildProcess;
  readonly #exited: Promise<void>;
  #answer: ((reply: SqliteReply | undefined) => void) | undefined;

  constructor(file: string) {
    this.#worker = fork(workerFile(import.meta.url, './sqlite.worker.ts'), [file], {
      execArgv: ['--max-semi-space-size=2'],
      // VS Code may have put its own debugger's loader there.
      env: { ...process.env, NODE_OPTIONS: '' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#worker.on('message', (reply: SqliteReply) => this.#answer?.(reply));
    this.#exited = new Promise<void>((resolve) => this.#worker.on('exit', resolve).on('error', resolve)).then(() => {
      this.ended = true;
      this.#answer?.(undefined);
    });
  }

  async run(commands: readonly string[], statement?: Statement): Promise<SqlResult> {
    const reply = await this.#ask({ commands, text: statement?.text, parameters: statement?.parameters.map(toCell) });
    this.#answer = undefined;
    if (!reply) throw downstreamFailure('connection', 'The SQLite worker has stopped.');
    if ('error' in reply) {
      if (reply.isFatal) await this.end();
      throw downstreamFailure(reply.isConstraint ? 'constraint' : 'sql', reply.error);
    }
    const { names = [], rows = [], count } = reply;
    const columns = names.map((name) => ({ name, read: fromCell }));
    return { rows: rowsOf(columns, rows), count };
  }

  async script(text: string): Promise<void> {
    await this.run([text]);
  }

  async end(): Promise<void> {
    this.ended = true;
    if (this.#answer) this.#worker.kill('SIGKILL');
    else if (this.#worker.connected) this.#worker.disconnect();
    await this.#exited;
  }

  #ask(request: SqliteRequest): Promise<SqliteReply | undefined> | undefined {
    if (this.ended) return undefined;
    return new Promise((resolve) => {
      this.#answer = resolve;
      this.#worker.send(request);
    });
  }
}

function toCell(value: Value): Cell {
  if (value === null) return null;
  if (typeof value === 'boolean' || Number.isSafeInteger(value)) return Number(value);
  if (isNumber(value)) return { decimal: String(value) };
  return value instanceof Bytes ? { base64: value.toJSON() } : toText(value);
}

function fromCell(cell: Cell): Value {
  if (cell === null || typeof cell !== 'object') return cell;
  return 'decimal' in cell ? exactNumber(cell.decimal) : new Bytes(Buffer.from(cell.base64, 'base64'));
}
