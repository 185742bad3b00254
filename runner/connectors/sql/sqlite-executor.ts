import { DatabaseSync, type SQLInputValue, type SQLOutputValue, type StatementSync } from 'node:sqlite';
import type { Cell, SqliteReply, SqliteRequest, SqliteRows } from './sqlite-messages.ts';
import { bindDecimal, bindNumeral, readNumber, type Binding, type TableColumn } from './sqlite-numbers.ts';
import { placesOf, tokensOf, type Places } from './sqlite-places.ts';

interface Prepared extends Places {
  readonly statement: StatementSync;
  readonly givesRows: boolean;
  /** After any other statement, SQLite still reports the count of the one before. */
  readonly changesRows: boolean;
}

const longNumeral = /^-?(?=.{16})\d+(?:\.\d+)?$/;
const mostPrepared = 200;
const constraintCode = 19;
/** How long to wait for another program's lock. A step's timeout ends the wait sooner. */
const busyTimeout = 60_000;

/** One synchronous connection. It runs only in a worker. */
export class SqliteExecutor {
  readonly #file: string;
  readonly #prepared = new Map<string, Prepared>();
  #opened: DatabaseSync | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  get #database(): DatabaseSync {
    return (this.#opened ??= new DatabaseSync(this.#file, { timeout: busyTimeout }));
  }

  handle({ commands, text, parameters = [] }: SqliteRequest): SqliteReply {
    let wasInTransaction: boolean | undefined;
    try {
      for (const command of commands) this.#database.exec(command);
      wasInTransaction = this.#database.isTransaction;
      return text === undefined ? { count: 0 } : this.#run(text, parameters);
    } catch (error) {
      const { message, errcode = 0 } = error as Error & { errcode?: number };
      const isFatal = wasInTransaction === undefined || wasInTransaction !== this.#database.isTransaction;
      return { error: message, isConstraint: (errcode & 0xff) === constraintCode, isFatal };
    }
  }

  close(): void {
    this.#opened?.close();
  }

  #run(text: string, parameters: readonly Cell[]): SqliteRows {
    const written = this.#prepare(text);
    if (written.places.length !== parameters.length)
      throw new Error('Write each value as `${…}`, outside quotes and comments, and no `?` of your own.');
    const bindings = this.#bind(written, parameters);
    const { statement, givesRows, changesRows } = bindings.some(({ asReal }) => asReal)
      ? this.#prepare(withCasts(text, written, bindings))
      : written;
    const values = bindings.map(({ value }) => value);
    if (!givesRows) {
      const { changes } = statement.run(...values);
      return { count: changesRows ? Number(changes) : 0 };
    }
    // `all` counts the columns before it notices that the schema has changed, and `iterate` after.
    const rows = [...statement.iterate(...values)] as unknown as SQLOutputValue[][];
    const columns = statement.columns();
    return {
      names: columns.map(({ name }) => name),
      rows: rows.map((row) => row.map((value, index) => toCell(value, columns[index]?.type ?? null))),
      count: rows.length,
    };
  }

  #bind({ table, places }: Places, parameters: readonly Cell[]): Binding[] {
    let columns: readonly TableColumn[] | undefined;
    const columnAt = (index: number) => {
      const target = places[index]?.column;
      if (target === undefined) return undefined;
      columns ??= this.#columnsOf(table);
      return columns.find(({ name }, position) => target === position || target === name.toLowerCase());
    };
    return parameters.map((cell, index) => {
      if (typeof cell === 'string' && longNumeral.test(cell)) return bindNumeral(cell, columnAt(index));
      if (cell === null || typeof cell !== 'object' || 'base64' in cell) return { value: toInput(cell) };
      return bindDecimal(cell.decimal, columnAt(index));
    });
  }

  #columnsOf(table = ''): TableColumn[] {
    const rows = this.#prepare('select name, type from pragma_table_info(?)').statement.all(table);
    return (rows as unknown as [string, string][]).map(([name, type]) => ({ name, type }));
  }

  #prepare(text: string): Prepared {
    const known = this.#prepared.get(text);
    if (known) return known;
    const [first] = tokensOf(text);
    if (!first) throw new Error('The statement is empty.');
    const statement = this.#database.prepare(text);
    // SQLite would run the first and drop the rest without a word.
    if (tokensOf(text.slice(statement.sourceSQL.length)).some((token) => token.text !== ';'))
      throw new Error('An `sql` step runs one statement. Give each its own step.');
    statement.setReadBigInts(true);
    statement.setReturnArrays(true);
    const changesRows = /^(?:insert|update|delete|replace|with)$/.test(first.text);
    const prepared = { ...placesOf(text), statement, givesRows: statement.columns().length > 0, changesRows };
    if (this.#prepared.size >= mostPrepared) this.#prepared.clear();
    this.#prepared.set(text, prepared);
    return prepared;
  }
}

function withCasts(text: string, { places }: Places, bindings: readonly Binding[]): string {
  const casts = new Set(places.filter((_, index) => bindings[index]?.asReal).map(({ offset }) => offset));
  return text.replace(/\?/g, (mark, offset: number) => (casts.has(offset) ? 'cast(? as real)' : mark));
}

function toInput(cell: Exclude<Cell, { decimal: string }>): SQLInputValue {
  // As a double, 7 would reach a text column as "7.0".
  if (typeof cell === 'number') return BigInt(cell);
  return cell === null || typeof cell === 'string' ? cell : Buffer.from(cell.base64, 'base64');
}

function toCell(value: SQLOutputValue, declaredType: string | null): Cell {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'object') return { base64: Buffer.from(value).toString('base64') };
  return readNumber(value, declaredType);
}
