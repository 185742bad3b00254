import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Store } from '../../../runner/connectors/queue/embedded/store.ts';
import { systemClock } from '../../../runner/engine/clock.ts';
import { backEnd, closeAll, serve } from '../../support/http.ts';
import { embeddedTransport } from '../../support/messaging/embedded.ts';
import { connectorOn, projectOn, runOn } from '../../support/messaging/project.ts';
import { collect, json, until, valueIn } from '../../support/messaging/transport.ts';
import { temporaryFolder } from '../../support/temporary.ts';

const accepting = `
flows:
  accept:
    trigger:
      http: { method: POST, path: /orders }
    steps:
      - publish: { queue: orders }
    response: { status: 202 }
`;

const calling = (url: string) => `
flows:
  call:
    trigger:
      queue: { name: orders }
    steps:
      - http: { url: '${url}', body: '\${request.body}' }
`;

/** Makes SQLite report a full disk once the store would grow. Gives a function that makes room again. */
async function fillDisk(data: string) {
  const store = await Store.open({ clock: systemClock, dataFolder: async () => data });
  store.value(`pragma max_page_count = ${store.value('pragma page_count')}`);
  return async () => {
    store.value('pragma max_page_count = 1000000');
    await store.release();
  };
}

describe('the embedded store', () => {
  afterEach(closeAll);
  const large = { text: 'x'.repeat(100_000) };

  it('flushes each commit that holds more than jottings', async () => {
    const data = temporaryFolder();
    const store = await Store.open({ clock: systemClock, dataFolder: async () => data });
    const levels = [];
    const noteLevel = () =>
      void levels.push(['off', 'normal', 'full'][store.value('select * from pragma_synchronous')]);
    await store.jot(noteLevel);
    await store.write(noteLevel);
    await store.jot(noteLevel);
    await Promise.all([store.jot(noteLevel), store.write()]);
    await store.release();
    assert.deepEqual(levels, ['normal', 'full', 'normal', 'full']);
  });

  it('refuses what a full disk cannot hold, and takes messages again once there is room', async () => {
    const transport = await embeddedTransport();
    const { send, log } = await serve(accepting, {}, { data: transport.data });
    const makeRoom = await fillDisk(transport.data);
    assert.equal((await send('/orders', { json: large })).status, 502);
    assert.match(log.join('\n'), /The queue store in .* cannot be written: database or disk is full/);
    await makeRoom();
    assert.equal((await send('/orders', { json: 2 })).status, 202);
    assert.deepEqual((await transport.drain('orders')).map(valueIn), [2]);
  });

  it('keeps a message whose commit meets a full disk, and sends its output once', async () => {
    const transport = await embeddedTransport();
    const held = Promise.withResolvers();
    const { url, calls } = await backEnd(() => held.promise);
    const flows = `${calling(url)}      - publish: { queue: a }\n      - publish: { queue: b }\n      - publish: { queue: c }\n`;
    await transport.put('orders', [json(large)]);
    const { log } = await serve(
      flows.replace('name: orders', 'name: orders, redelivery: { count: 1, delay: 0 }, ordered: true'),
      {},
      { data: transport.data },
    );
    await until(
      () => calls.length === 1,
      () => 'the first run',
    );
    const makeRoom = await fillDisk(transport.data);
    held.resolve({});
    await until(
      () => log.some((line) => line.includes('went to orders.dlq')),
      () => log.join('\n'),
    );
    await makeRoom();
    const [dead] = await transport.drain('orders.dlq');
    assert.deepEqual(valueIn(dead), large);
    assert.match(dead.headers['millrace-error'], /disk is full/);
    assert.deepEqual(await Promise.all(['orders', 'a', 'b', 'c'].map(transport.drain)), [[], [], [], []]);
  });

  it('refuses a store of a later format, and a file that is no store, and leaves both as they are', async () => {
    const later = temporaryFolder();
    const database = new DatabaseSync(path.join(later, 'queues.db'));
    database.exec('pragma user_version = 2');
    database.close();
    const damaged = temporaryFolder();
    writeFileSync(path.join(damaged, 'queues.db'), 'not a database, '.repeat(100));
    for (const [data, cause] of [
      [later, /queues\.db cannot be opened: it has format 2, and this Millrace reads format 1/],
      [damaged, /queues\.db cannot be opened: file is not a database/],
    ]) {
      const before = readFileSync(path.join(data, 'queues.db'));
      await assert.rejects(serve(accepting, {}, { data }), cause);
      assert.deepEqual(readFileSync(path.join(data, 'queues.db')), before);
    }
  });

  it('leaves a message in flight alone, but not one that a dead runner held', async () => {
    const transport = await embeddedTransport();
    const { url, calls } = await backEnd(() => undefined);
    await transport.put('orders', [1, 2, 3].map(json));
    const runner = await runOn(transport, projectOn(transport, calling(url)));
    await until(
      () => calls.length === 1,
      () => 'the first run',
    );
    const connector = await connectorOn(transport);
    const purge = () => connector.take('orders', undefined, (delivery) => delivery.acknowledge());
    assert.equal(await purge(), 2);
    assert.deepEqual(await connector.list([]), [{ name: 'orders', depth: 1, delayed: 0 }]);
    await runner.kill();
    assert.equal(await purge(), 1);
    await connector.close();
  });

  it('counts, shows and moves delayed messages, and keeps an empty body', async () => {
    const transport = await embeddedTransport();
    const connector = await connectorOn(transport);
    const to = (name) => ({ kind: 'queue', name }) as const;
    const message = (id) => ({ id, headers: {}, body: new Uint8Array() });
    await connector.send([
      { connector, to: to('a'), message: message('later'), due: Date.now() + 60_000 },
      { connector, to: to('a'), message: message('now') },
    ]);
    assert.deepEqual(await connector.list([]), [{ name: 'a', depth: 2, delayed: 1 }]);
    assert.deepEqual(
      (await connector.browse('a', 5)).map(({ id, body }) => [id, body.length]),
      [
        ['now', 0],
        ['later', 0],
      ],
    );
    await connector.take('a', undefined, (each) =>
      each.acknowledge([{ connector, to: to('b'), message: each.message }]),
    );
    assert.deepEqual(await connector.list([]), [
      { name: 'a', depth: 0, delayed: 0 },
      { name: 'b', depth: 2, delayed: 0 },
    ]);
    await connector.close();
  });

  it('shares a queue between two flows, and gives each message to one', async () => {
    const transport = await embeddedTransport();
    const flow = (name) =>
      `  ${name}:\n    trigger: { queue: { name: work } }\n    steps:\n      - wait: 1ms\n      - publish: { queue: done, body: [${name}, '\${request.body}'] }\n`;
    await serve(`flows:\n${flow('one')}${flow('two')}`, {}, { data: transport.data });
    const numbers = Array.from({ length: 100 }, (_, n) => n);
    await transport.put('work', numbers.map(json));
    const done = (await collect(transport, 'done', 100)).map(valueIn);
    assert.deepEqual(
      done.map(([, n]) => n).sort((a, b) => a - b),
      numbers,
    );
    assert.equal(new Set(done.map(([name]) => name)).size, 2);
  });
});
