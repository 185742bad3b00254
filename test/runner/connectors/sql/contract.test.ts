import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { Bytes, Exact, numberSpelled } from '../../../../language/values/value.ts';
import { SetupError } from '../../../../runner/engine/failure.ts';
import { failure, on, openDatabase, types } from './opened.ts';

const endless = {
  sqlite: '(with recursive c(x) as (select 1 union all select x + 1 from c) select count(*) from c)',
  mysql:
    '(select count(*) from information_schema.collations a, information_schema.collations b, information_schema.collations c, information_schema.collations d where a.id + b.id + c.id + d.id = 1)',
  mariadb: '(select count(*) from seq_1_to_100000000000 where seq % 7 = 8)',
  postgres: '(select 1 from pg_sleep(600))',
};

for (const type of types) {
  describe(`the database contract on ${type}`, () => {
    let db;
    let sql;
    const ids = async () => (await sql`select id from item order by id`).rows.map((row) => row.id);
    const add = (target, id, options?) => on(target, options)`insert into item (id) values (${id})`;

    before(async () => {
      db = await openDatabase(type, {
        init: `create table item (id bigint primary key, name varchar(200), price decimal(12, 2) check (price >= 0),
                 data ${type === 'postgres' ? 'bytea' : 'blob'});
               create table wide (n ${type === 'sqlite' ? 'text' : 'decimal(60, 20)'});`,
      });
      sql = on(db);
    });
    beforeEach(() => sql`delete from item`);
    after(() => db.close());

    it('binds text, bytes and null, and counts rows', async () => {
      const name = "é😀'); drop table item; -- ? $1 \\";
      const data = new Bytes(Buffer.from([0, 255, 39]));
      assert.equal((await sql`insert into item values (1, ${name}, ${null}, ${data})`).count, 1);
      assert.deepEqual(await sql`select * from item`, { rows: [{ id: 1, name, price: null, data }], count: 1 });
      assert.equal((await sql`update item set name = ${name} where id = ${1}`).count, 1);
      assert.equal((await sql`update item set name = ${name} where id = ${2}`).count, 0);
    });

    it('keeps every digit, both ways', async () => {
      const [id, price] = [new Exact('9007199254740993'), new Exact('10.50')];
      await sql`insert into item (id, name, price) values (${id}, ${price}, ${price}), (2, ${7}, ${0.1}), (3, ${'007'}, 0)`;
      assert.equal(
        JSON.stringify((await sql`select id, name, price from item order by id`).rows),
        '[{"id":2,"name":"7","price":0.10},{"id":3,"name":"007","price":0.00},{"id":9007199254740993,"name":"10.50","price":10.50}]',
      );
      assert.equal((await sql`select id from item where id = ${new Exact('9007199254740992')}`).count, 0);
      assert.equal((await sql`select id from item where price * 2 > ${price}`).count, 1);
      assert.equal((await sql`select id from item where price = ${price} limit ${5}`).count, 1);
    });

    it('keeps any number of 50 digits', () =>
      fc.assert(
        fc.asyncProperty(fc.stringMatching(/^-?[1-9]\d{0,29}\.\d{20}$/), async (spelling) => {
          await sql`delete from wide`;
          await sql`insert into wide values (${numberSpelled(spelling)})`;
          const { rows } = await sql`select n from wide where n = ${numberSpelled(spelling)}`;
          assert.equal(String(rows[0].n), spelling);
        }),
        { seed: 1, numRuns: 20 },
      ));

    it('expands a list for `in`, even an empty one, and stores any other as JSON', async () => {
      await sql`insert into item (id, name) values (1, ${[1, { a: 'b' }]}), (2, 'b'), (3, 'c')`;
      assert.equal((await sql`select id from item where id in (${[1, 3, 9]})`).count, 2);
      assert.equal((await sql`select id from item where id in (${[]})`).count, 0);
      assert.equal((await sql`select id from item where id not in (${[]})`).count, 3);
      assert.equal((await sql`select id from item where id in (2, ${[]}, ${[3]})`).count, 2);
      assert.equal(
        (
          await sql`select id from item where (id, name) in (${[
            [2, 'b'],
            [3, 'x'],
          ]})`
        ).count,
        1,
      );
      assert.deepEqual((await sql`select name from item where id = 1`).rows, [{ name: '[1,{"a":"b"}]' }]);
    });

    it('binds a list up to the limit, and refuses a longer one', async () => {
      const list = (length) => Array.from({ length }, (_, id) => id);
      await add(db, 32_765);
      assert.equal((await sql`select id from item where id in (${list(32_766)})`).count, 1);
      await assert.rejects(sql`select id from item where id in (${list(70_000)})`, failure('sql', /at most 32766/));
    });

    it('quotes an identifier', async () => {
      const identifier = 'a"`; b';
      assert.deepEqual((await sql`select 1 as ${{ identifier }}`).rows, [{ [identifier]: 1 }]);
    });

    it('tells a broken constraint from bad SQL', async () => {
      await add(db, 1);
      await assert.rejects(add(db, 1), failure('constraint'));
      await assert.rejects(sql`insert into item (id, price) values (2, -1)`, failure('constraint'));
      await assert.rejects(sql`select 1 from nowhere`, failure('sql', /nowhere/));
      await assert.rejects(sql`select id from item a, item b`, failure('sql', /ambiguous/));
    });

    it('refuses two statements in one step, and a transaction of its own', async () => {
      await assert.rejects(sql`insert into item (id) values (1); insert into item (id) values (2)`, failure('sql'));
      await assert.rejects(sql`/* mine */ BEGIN`, failure('sql', /transaction:/));
      await sql`insert into item (id) values (3); -- done`;
      assert.deepEqual(await ids(), [3]);
    });

    it('shows others only what is committed, without making them wait', async () => {
      const [kept, dropped] = [db.begin(), db.begin()];
      await add(kept, 1);
      assert.deepEqual(await ids(), []);
      assert.equal((await on(kept)`select id from item`).count, 1);
      const waiting = add(dropped, 2);
      await kept.commit();
      await waiting;
      await dropped.rollback();
      assert.deepEqual(await ids(), [1]);
    });

    it('keeps just the work of the savepoints that were released', () =>
      fc.assert(
        fc.asyncProperty(
          fc.array(fc.constantFrom('add', 'clash', 'savepoint', 'release', 'undo'), { size: 'medium', maxLength: 25 }),
          async (actions) => {
            await sql`delete from item`;
            const transaction = db.begin();
            const levels = [[]];
            for (const [id, action] of actions.entries()) {
              if (action === 'add') {
                await add(transaction, id);
                levels.at(-1).push(id);
              } else if (action === 'clash') {
                transaction.savepoint();
                await assert.rejects(on(transaction)`insert into item (id) values (-1), (-1)`, failure('constraint'));
                transaction.undo();
              } else if (action === 'savepoint') {
                transaction.savepoint();
                levels.push([]);
              } else if (levels.length > 1) {
                transaction[action]();
                const inner = levels.pop();
                if (action === 'release') levels.at(-1).push(...inner);
              }
            }
            await transaction.commit();
            assert.deepEqual(await ids(), levels.flat());
          },
        ),
        { seed: 1, numRuns: 25 },
      ));

    it('stops a statement that times out, which then never commits', async () => {
      const slow = on(db, { timeout: 200 })`insert into item (id) select 1 + ${{ sql: endless[type] }}`;
      await assert.rejects(slow, failure('timeout'));
      await add(db, 5);
      assert.deepEqual(await ids(), [5]);
    });

    it('never commits half of a transaction whose statement timed out', async () => {
      const transaction = db.begin();
      await add(transaction, 1);
      transaction.savepoint();
      await assert.rejects(on(transaction, { timeout: 100 })`select ${{ sql: endless[type] }}`, failure('timeout'));
      transaction.undo();
      if (type === 'sqlite') await assert.rejects(transaction.commit(), failure('connection', /rolled.*back/));
      else await transaction.commit();
      await add(db, 2);
      assert.deepEqual(await ids(), type === 'sqlite' ? [2] : [1, 2]);
    });

    it('gives up waiting for a lock at the timeout', async () => {
      const holder = db.begin();
      await add(holder, 1);
      await assert.rejects(add(db, 1, { timeout: 100 }), failure('timeout'));
      await holder.commit();
      await add(db, 2);
      assert.deepEqual(await ids(), [1, 2]);
    });

    it('serves more writers than it has connections', async () => {
      await Promise.all(Array.from({ length: 100 }, (_, id) => add(db, id)));
      assert.equal((await ids()).length, 100);
    });

    it('notices a change of schema', async () => {
      await sql`create table changing (a integer)`;
      await sql`insert into changing values (1)`;
      await sql`select * from changing`;
      assert.equal((await sql`alter table changing add b integer`).rows.length, 0);
      assert.deepEqual((await sql`select * from changing`).rows, [{ a: 1, b: null }]);
    });

    it('does not start with a faulty init', async () => {
      await assert.rejects(
        openDatabase(type, { init: 'create tabel x' }),
        (error) => error instanceof SetupError && /init.*tabel/s.test(error.message),
      );
    });
  });
}
