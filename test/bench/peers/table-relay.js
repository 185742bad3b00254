// A relay between two queues in a PostgreSQL table as one would write it by hand: rows are leased, so that no
// transaction is open while they are worked on, and then replaced by their copies in one commit.
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const { url, username, password } = JSON.parse(process.argv[2]);
const client = new pg.Client(Object.assign(new URL(url), { username, password }).href);
await client.connect();
console.log('ready');
for (;;) {
  const { rows } = await client.query(
    `update millrace_messages_v1 set held_until = $1 where seq in (select seq from millrace_messages_v1
      where queue = 'in' and due <= 0 and held_until < $2 order by due, seq limit (select 200) for update skip locked) returning *`,
    [Date.now() + 30_000, Date.now()],
  );
  if (rows.length === 0) {
    await sleep(100);
    continue;
  }
  rows.sort((a, b) => a.seq - b.seq);
  const places = rows.map((_, n) => `('out', $${3 * n + 1}, $${3 * n + 2}, $${3 * n + 3})`);
  await client.query('begin');
  await client.query(
    `insert into millrace_messages_v1 (queue, body, content_type, properties) values ${places}`,
    rows.flatMap((row) => [row.body, row.content_type, row.properties]),
  );
  await client.query('delete from millrace_messages_v1 where seq = any($1)', [rows.map(({ seq }) => seq)]);
  await client.query('commit');
}
