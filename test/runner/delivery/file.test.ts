import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { backEnd, closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { consuming, drop, folderContract, holds } from '../../support/messaging/folder-contract.ts';
import { filesIn, folderTransport } from '../../support/messaging/folders.ts';
import { accepting, logged, serveOn } from '../../support/messaging/server-contract.ts';
import { collect, until } from '../../support/messaging/transport.ts';
import { temporaryFolder } from '../../support/temporary.ts';

describe('delivery on folders', () => {
  let folders;
  const at = (...parts: string[]) => path.join(folders.root, ...parts);
  const texts = async (queue: string, count: number) =>
    (await collect(folders, queue, count)).map(({ body }) => String(body));
  before(() => {
    const root = path.join(temporaryFolder(), 'my files é');
    folders = folderTransport(root, { type: 'file', url: pathToFileURL(root).href, pollInterval: '20ms' });
  });

  deliveryContract(() => folders, { lacks: ['topics', 'replies'], messages: 800 });
  folderContract(() => folders);

  describe('on this machine', () => {
    afterEach(closeAll);

    it('by default waits for a file that is still being written, although it has an old date', async () => {
      const file = path.join(drop(folders, 'slow', { 'a.txt': '', 'b.txt.part': 'half' }), 'a.txt');
      await serveOn(folders.settings, consuming('{ name: slow }', '[publish: { queue: slow.out }]'));
      for (const piece of ['one ', 'two ', 'three']) {
        await sleep(60);
        fs.appendFileSync(file, piece);
        fs.utimesSync(file, 1e9, 1e9);
      }
      assert.deepEqual(await texts('slow.out', 1), ['one two three']);
      assert.deepEqual(await holds(at('slow'), 1), ['b.txt.part']);
    });

    it('takes a file that is written anew during its run for another message', async () => {
      drop(folders, 'anew', { 'a.txt': 'first' });
      const { url } = await backEnd(
        ({ text }) => (text === 'first' && drop(folders, 'anew', { 'a.txt': 'second' }), {}),
      );
      const steps = `[http: { url: '${url}', body: '\${request.body}' }, publish: { queue: anew.out }]`;
      await serveOn(folders.settings, consuming('{ name: anew, minAge: 0 }', steps));
      assert.deepEqual(await texts('anew.out', 2), ['first', 'second']);
    });

    it('dead-letters a failing file under its name and does not archive it', async () => {
      drop(folders, 'failing', { 'bad.json': '{bad', 'good.json': '1' });
      await serveOn(
        folders.settings,
        consuming('{ name: failing, minAge: 0, archive: failing.done }', "[log: '${request.body}']"),
      );
      await holds(at('failing'), 0);
      assert.deepEqual([filesIn(at('failing.dlq')), filesIn(at('failing.done'))], [['bad.json'], ['good.json']]);
      assert.equal((await collect(folders, 'failing.dlq', 1))[0].headers['millrace-source'], 'failing');
    });

    it('looks only when `poll` says', async () => {
      for (const queue of ['hourly', 'yearly', 'secondly']) drop(folders, queue, { 'a.txt': queue });
      const flow = (name, poll) =>
        `  ${name}: { trigger: { queue: { name: ${name}, minAge: 30ms, poll: ${poll} } }, steps: [publish: { queue: polled }] }`;
      const flows = [flow('hourly', '1h'), flow('yearly', "'0 0 0 1 1 * 2099'"), flow('secondly', "'* * * * * *'")];
      await serveOn(folders.settings, `flows:\n${flows.join('\n')}`);
      assert.deepEqual((await texts('polled', 2)).sort(), ['hourly', 'secondly']);
      for (const queue of ['hourly', 'secondly']) drop(folders, queue, { 'b.txt': `${queue} again` });
      assert.deepEqual(await texts('polled', 1), ['secondly again']);
      assert.deepEqual([filesIn(at('hourly')), filesIn(at('yearly'))], [['b.txt'], ['a.txt']]);
    });

    it('does not give a file the headers of an earlier one of its name', async () => {
      const publish = '{ queue: reused, fileName: a.json, headers: { tenant: north } }';
      await (await serveOn(folders.settings, accepting(publish))).send('/in', { json: 1 });
      drop(folders, 'reused', { 'a.json': '2' });
      const steps = "[publish: { queue: reused.out, body: ['${request.body}', '${request.headers.tenant}'] }]";
      await serveOn(folders.settings, consuming('{ name: reused, minAge: 0 }', steps));
      assert.deepEqual(await texts('reused.out', 1), ['[2,null]']);
    });

    it('writes only the file without keepHeaders, and clears what a crash left long ago', async () => {
      drop(folders, 'bare', { '.millrace-old.tmp': '', '.millrace-new.tmp': '' });
      fs.utimesSync(at('bare/.millrace-old.tmp'), 1e9, 1e9);
      const publish = '{ queue: bare, fileName: a.edi, headers: { tenant: north } }';
      await (await serveOn({ ...folders.settings, keepHeaders: false }, accepting(publish))).send('/in', { json: 1 });
      const left = () => fs.readdirSync(at('bare')).sort().join();
      await until(() => left() === '.millrace-new.tmp,a.edi', left);
    });

    it('refuses a queue or an archive that is outside the root, and an archive that is the queue', async () => {
      const start = (trigger) => serveOn(folders.settings, consuming(trigger, '[log: A]'));
      await assert.rejects(start('{ name: ../up }'), /"\.\.\/up" cannot name a folder in the root/);
      await assert.rejects(start('{ name: a, archive: /up }'), /"\/up" cannot name a folder in the root/);
      await assert.rejects(start('{ name: a, archive: A }'), /is its own folder/);
      const { send } = await serveOn(folders.settings, accepting("{ queue: '${request.body}' }"));
      assert.equal((await send('/in', { json: 'a/../../up' })).status, 502);
    });

    it('says why a folder cannot be used', async () => {
      drop(folders, 'blocked', { file: '' });
      const { log } = await serveOn({ type: 'file', url: at('blocked/file/root') }, accepting('{ queue: a }'));
      await logged(log, /^Connector broker is down, and keeps trying: the folder .*root cannot be used/);
    });
  });
});
