import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { parseJson } from '../../../../language/formats/json.ts';
import { Exact } from '../../../../language/values/value.ts';
import { SetupError } from '../../../../runner/engine/failure.ts';
import { databaseServer } from '../../../support/databases.ts';
import { failure, on, openDatabase } from './opened.ts';

const setupError = (pattern) => (error) => assert.match(error.message, pattern) ?? error instanceof SetupError;

const schemas = {
  mysql: `create table kinds (day date, plain datetime(3), zoned timestamp(3) null, doc json, f float, total decimal(30, 2));
          create procedure twice(x decimal(30, 2)) begin select x * 2 as y; end;
          create procedure careless(fails bool) begin start transaction; delete from kinds; if fails then signal sqlstate '45000'; end if; end;
          create procedure eager() commit`,
  postgres: `create table kinds (day date, plain timestamp, zoned timestamptz, doc jsonb, f real, total decimal(30, 2));
             create procedure twice(x decimal, inout y decimal default null) language sql as 'select x * 2'`,
};

for (const type of ['mysql', 'mariadb', 'postgres'] as const) {
  const dialect = type === 'postgres' ? type : 'mysql';
  describe(`a ${type} server`, () => {
    let server;
    let db;
    let sql;
    before(async () => {
      server = await databaseServer(type);
      db = await openDatabase(type, { init: schemas[dialect], maxConnections: 1 });
      sql = on(db);
    });
    after(() => db.close());

    it('gives dates as ISO text and JSON as values, and adds exactly', async () => {
      const doc = parseJson('{"id":9007199254740993}');
      await sql`insert into kinds values (${'2027-01-31'}, ${'2027-01-31T10:00:00.125'}, ${'2027-01-31T10:00:00.125+02:00'}, ${doc}, ${0.1}, ${new Exact('12345678901234567890.10')})`;
      await sql`update kinds set total = total + ${0.2}`;
      assert.equal(
        JSON.stringify((await sql`select * from kinds where zoned = ${'2027-01-31T08:00:00.125Z'}`).rows),
        '[{"day":"2027-01-31","plain":"2027-01-31T10:00:00.125","zoned":"2027-01-31T08:00:00.125Z","doc":{"id":9007199254740993},"f":0.1,"total":12345678901234567890.30}]',
      );
    });

    it('calls a stored procedure', async () => {
      assert.deepEqual(await sql`call twice(${new Exact('10.25')})`, { rows: [{ y: new Exact('20.50') }], count: 1 });
    });

    it('lets a run that holds the last connection have another', async () => {
      const outer = db.begin();
      await on(outer)`select 1`;
      assert.equal((await on(db, { suspended: [outer] })`select 1`).count, 1);
      await outer.rollback();
    });

    if (dialect === 'mysql') {
      it('lets no procedure leave a transaction open for the next step, or end one unnoticed', async () => {
        await assert.rejects(sql`call careless(false)`, failure('sql', /left a transaction/));
        await assert.rejects(sql`call careless(true)`, failure('sql'));
        assert.equal((await sql`select * from kinds`).count, 1);
        const transaction = db.begin();
        await assert.rejects(on(transaction)`call eager()`, failure('sql', /ended the step's transaction/));
        await transaction.rollback();
      });

      it('refuses a statement that would commit the open transaction', async () => {
        await assert.rejects(on(db.begin())`truncate kinds`, failure('sql', /would commit/));
      });
    } else {
      it('reads arrays and booleans', async () => {
        const { rows } = await sql`select array[1.50, null] as a, array['x,y'] as b, true as c`;
        assert.equal(JSON.stringify(rows), '[{"a":[1.50,null],"b":["x,y"],"c":true}]');
      });

      it('does not call a commit after a failed statement a success', async () => {
        const transaction = db.begin();
        await assert.rejects(on(transaction)`select 1 / 0`, failure('sql'));
        await assert.rejects(transaction.commit(), /rolled back/);
      });
    }

    it('uses TLS, and checks the certificate', async () => {
      const url = server.settings.url.replace('127.0.0.1', 'localhost');
      const secure = await openDatabase(type, { url, tls: { ca: server.ca } });
      const cipher = {
        mysql: "show status like 'Ssl_version'",
        postgres: 'select version from pg_stat_ssl where pid = pg_backend_pid()',
      };
      assert.match(JSON.stringify(await on(secure)([cipher[dialect]])), /TLSv1/);
      await secure.close();
      await assert.rejects(openDatabase(type, { url, tls: {} }), setupError(/certificate/));
    });

    if (type === 'mysql') {
      it('asks for TLS before it sends a password to what may be another machine', async () => {
        const url = server.settings.url.replace('127.0.0.1', '0.0.0.0');
        await assert.rejects(openDatabase(type, { url, password: 'not cached' }), setupError(/`db` .* Set `tls`/));
      });
    }

    it('does not start with wrong settings', async () => {
      await assert.rejects(openDatabase(type, { password: 'wrong' }), setupError(/`db` at 127.0.0.1.*(denied|failed)/));
      await assert.rejects(openDatabase(type, { url: `${server.settings.url}x` }), setupError(/(shop|postgres)x/));
      await assert.rejects(openDatabase(type, { url: 'localhost' }), setupError(/must look like/));
      await assert.rejects(openDatabase(type, { url: `${server.settings.url}?ssl=1` }), setupError(/options/));
    });

    it('reports a server that is down, fails what was open, and recovers', async () => {
      const transaction = db.begin();
      await on(transaction)`delete from kinds`;
      await server.stop();
      await assert.rejects(transaction.commit(), failure('connection'));
      await assert.rejects(
        sql`select 1`,
        (error) => failure('connection', /cannot be reached/)(error) && !error.facts.sent,
      );

      const lines = [];
      const logged = new EventEmitter();
      const log = (level, line) => lines.push(line) && logged.emit(level);
      const late = await openDatabase(type, { init: 'create table late (a integer)' }, { log });
      assert.match(lines[0], /`db` at 127.0.0.1:\d+ cannot be reached.*ECONNREFUSED/);
      await Promise.all([once(logged, 'info'), server.start()]);
      assert.match(lines[1], /available again/);
      assert.equal((await on(late)`select * from late`).count, 0);
      assert.equal((await sql`select * from kinds`).count, 1);
      await late.close();
    });
  });
}
