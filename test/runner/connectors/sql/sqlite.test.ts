import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Exact } from '../../../../language/values/value.ts';
import { placesOf } from '../../../../runner/connectors/sql/sqlite-places.ts';
import { temporaryFolder } from '../../../support/temporary.ts';
import { failure, on, openDatabase } from './opened.ts';

describe('SQLite', () => {
  const [price, wide] = [new Exact('10.50'), new Exact('123456789012345678901234567890')];
  let db;
  let sql;
  before(async () => {
    db = await openDatabase('sqlite', { init: 'create table t (words text, amount numeric, rough real, loose)' });
    sql = on(db);
  });
  beforeEach(() => sql`delete from t`);
  after(() => db.close());

  it('binds a number to suit its column', async () => {
    await sql`insert into t values (${price}, ${price}, ${price}, ${price})`;
    assert.deepEqual((await sql`select * from t`).rows, [{ words: '10.50', amount: 10.5, rough: 10.5, loose: 10.5 }]);
    assert.equal((await sql`select 1 from t where words = ${price} and loose = ${price} and words = ${10.5}`).count, 1);
    await sql`update t set words = ${wide}, loose = ${wide}`;
    assert.deepEqual((await sql`select words, loose from t`).rows, [{ words: wide.spelling, loose: wide.spelling }]);
    assert.deepEqual((await sql`select ${new Exact('10.00')} / 4 as x, ${true} as y`).rows, [{ x: 2.5, y: 1 }]);
  });

  it('refuses to round a number on its way into an exact column', async () => {
    for (const value of [wide, wide.spelling])
      await assert.rejects(sql`insert into t (amount) values (${value})`, failure('sql', /amount would lose digits/));
    await sql`insert into t (amount, loose) values (${'9007199254740993'}, ${'9007199254740993'})`;
    const { rows } = await sql`select amount, loose from t`;
    assert.deepEqual(rows, [{ amount: new Exact('9007199254740993'), loose: '9007199254740993' }]);
  });

  it('finds the column of each value', () => {
    const columns = (text) => placesOf(text).places.map((place) => place.column);
    assert.deepEqual(columns(`insert or replace into main."T" (a, [b c]) values (f(?, '?'), ?), (?, ? + 1)`), [
      undefined,
      'b c',
      'a',
      undefined,
    ]);
    assert.deepEqual(columns('insert into t select 1, ? where x = ? on conflict do update set b = ?'), [
      1,
      undefined,
      'b',
    ]);
    assert.deepEqual(columns('update t as u set a = ? /* ? */, b = b - ? where c = ?'), ['a', undefined, undefined]);
  });

  it('refuses a placeholder that the user wrote', async () => {
    await assert.rejects(sql`select ?, ${1}`, failure('sql', /no `\?` of your own/));
  });

  it('fails at once a run that would wait on itself, but lets it read', async () => {
    const outer = db.begin();
    await on(outer)`insert into t (amount) values (1)`;
    const outside = on(db, { suspended: [outer] });
    await assert.rejects(outside`delete from t`, failure('sql', /its own run/));
    assert.equal((await outside`select * from t`).count, 0);
    await outer.rollback();
  });

  it('fails at once too when that transaction is only in line for the lock', async () => {
    const [holder, outer] = [db.begin(), db.begin()];
    await on(holder)`delete from t`;
    const waiting = on(outer)`delete from t`;
    await sql`select 1`;
    await assert.rejects(on(db, { suspended: [outer] })`delete from t`, failure('sql', /its own run/));
    await holder.rollback();
    await waiting;
    await outer.rollback();
  });

  it('does not carry on after a statement has rolled the transaction back', async () => {
    await sql`create table once (id integer primary key)`;
    const transaction = db.begin();
    await assert.rejects(on(transaction)`insert or rollback into once values (1), (1)`, failure('constraint'));
    await assert.rejects(on(transaction)`insert into once values (2)`, failure('connection', /rolled/));
    await transaction.rollback();
    assert.equal((await sql`select * from once`).count, 0);
  });

  it('keeps its rows in the file that is named', async () => {
    const projectFolder = temporaryFolder();
    const named = await openDatabase('sqlite', { file: 'my data/é.db', init: 'create table a (b)' }, { projectFolder });
    await on(named)`insert into a values (1)`;
    await named.close();
    const reader = new DatabaseSync(path.join(projectFolder, 'my data/é.db'));
    assert.equal(reader.prepare('select b from a').get().b, 1);
    reader.close();
  });

  it('leaves that file alone when nothing may be kept', async () => {
    const projectFolder = temporaryFolder();
    const context = { projectFolder, dataFolder: async () => undefined };
    await (await openDatabase('sqlite', { file: 'real.db', init: 'create table a (b)' }, context)).close();
    assert.deepEqual(readdirSync(projectFolder), []);
  });

  it('says so when the file is not a database', async () => {
    const projectFolder = temporaryFolder({ 'notes.txt': 'Not a database. '.repeat(100) });
    await assert.rejects(
      openDatabase('sqlite', { file: 'notes.txt' }, { projectFolder }),
      /notes.txt: file is not a database/,
    );
  });
});
