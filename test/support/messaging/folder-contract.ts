import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { closeAll } from '../http.ts';
import { filesIn } from './folders.ts';
import { accepting, logged, serveOn } from './server-contract.ts';
import { collect, until, valueIn, type Transport } from './transport.ts';

export interface Folders extends Transport {
  /** The connector's root, on this machine's disk. */
  readonly root: string;
}

export const consuming = (trigger: string, steps: string) =>
  `flows:\n  read:\n    trigger: { queue: ${trigger} }\n    steps: ${steps}\n`;

/** Writes files as another program would. Gives their folder. */
export function drop({ root }: Folders, queue: string, files: Record<string, string | Buffer>): string {
  const folder = path.join(root, queue);
  fs.mkdirSync(folder, { recursive: true });
  fs.chmodSync(folder, 0o777);
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  // Linux lets a server's user link only to files that it may write.
  for (const name of Object.keys(files)) fs.chmodSync(path.join(folder, name), 0o666);
  return folder;
}

export const holds = (folder: string, count: number, log: string[] = []) =>
  until(
    () => filesIn(folder).length === count && filesIn(folder),
    () => `${count} files, not ${filesIn(folder)}.\n${log.join('\n')}`,
  );

/** What `file`, `sftp` and `ftp` do alike with the files of other programs. */
export function folderContract(system: () => Folders): void {
  describe("with other programs' files", () => {
    afterEach(closeAll);
    const at = (...parts: string[]) => path.join(system().root, ...parts);

    it('reads those that match by their extension, and archives each without replacing another', async () => {
      drop(system(), 'done/2027', { 'a.csv': 'earlier' });
      const folder = drop(system(), 'typed', {
        'a.csv': '\uFEFFsku,price\r\n007,10.50\r\n',
        '-b [é] 1.JSON': '{"id":9007199254740993}',
        'c~20270102T193815123000Z.xml': '<order id="1"/>',
        'd.pdf': 'another type',
        '.e.json': 'hidden',
        '~$f.csv': 'a lock',
      });
      const { log } = await serveOn(
        system().settings,
        consuming(
          "{ name: typed, pattern: '*.{csv,json,xml}', minAge: 0, archive: done/2027 }",
          "[publish: { queue: typed.out, body: ['${request.fileName}', '${request.body}'] }]",
        ),
      );
      const bodies = (await collect(system(), 'typed.out', 3, () => log.join('\n'))).map(({ body }) => String(body));
      assert.deepEqual(bodies.sort(), [
        '["-b [é] 1.JSON",{"id":9007199254740993}]',
        '["a.csv",[{"sku":"007","price":"10.50"}]]',
        '["c.xml",{"order":{"@id":"1"}}]',
      ]);
      assert.deepEqual(await holds(folder, 2), ['d.pdf', '~$f.csv']);
      assert.match(filesIn(at('done/2027')).join(), /^-b \[é\] 1\.JSON,a\.csv,a~\d{8}T\d{12}Z\.csv,c\.xml$/);
      assert.equal(fs.readFileSync(at('done/2027/a.csv'), 'utf8'), 'earlier');
    });

    it('publishes under a name, never over another file and never outside the folder', async () => {
      const { send, log } = await serveOn(
        system().settings,
        accepting("{ queue: named, fileName: '${request.body.name}', body: '${request.body.text}' }"),
      );
      const publish = async (name: string, text = name) => (await send('/in', { json: { name, text } })).status;
      assert.deepEqual(await Promise.all(['1', '2', '3'].map((text) => publish('day é.txt', text))), [202, 202, 202]);
      for (const name of ['../up.txt', '..', 'a\\b.txt', '.hidden', 'a\r\nDELE b', 'x'.repeat(300)]) {
        assert.equal(await publish(name), 502);
      }
      await logged(log, /Connector broker .*"\.\.\/up\.txt" cannot be a file's name: it holds a slash/);
      const names = fs.readdirSync(at('named')).sort();
      assert.match(names.join(), /^day é\.txt(,day é~\w+\.txt){2}$/);
      assert.deepEqual(names.map((name) => fs.readFileSync(at('named', name), 'utf8')).sort(), ['1', '2', '3']);
      assert.ok(!fs.existsSync(at('up.txt')));
    });

    it('streams a file larger than maxBodySize, again after a failure, and sets aside one that is not streamed', async () => {
      const lines = Array.from({ length: 3000 }, (_, n) => `${n},${'é'.repeat(250)}`);
      const csv = `n,text\n${lines.join('\n')}\n`;
      drop(system(), 'large', { 'prices.csv': csv });
      drop(system(), 'whole', { 'prices.csv': csv });
      const { log } = await serveOn(
        { ...system().settings, maxBodySize: '64KB' },
        `
flows:
  streamed:
    trigger:
      queue: { name: large, minAge: 0, archive: large.done, pattern: prices.csv, redelivery: { count: 1, delay: 10ms } }
    steps:
      - id: rows
        split: { over: '\${request.body}', streaming: true, collect: '\${number(item.n)}', steps: [set: { n: 1 }] }
      - when: request.attempt == 1
        stop: { error: NOT_YET }
      - publish: { queue: large.out, body: ['\${request.fileName}', '\${sum(rows.results)}'] }
  whole:
    trigger:
      queue: { name: whole, minAge: 0 }
    steps:
      - publish: { queue: whole.out }
`,
      );
      const [summary] = await collect(system(), 'large.out', 1, () => log.join('\n'));
      assert.deepEqual(valueIn(summary), ['prices.csv', (2999 * 3000) / 2]);
      await logged(
        log,
        /went from whole to whole\.dlq: INVALID_REQUEST: The file has \d+ bytes, more than `maxBodySize`/,
      );
      for (const folder of ['large.done', 'whole.dlq']) {
        assert.deepEqual(await holds(at(folder), 1), ['prices.csv']);
        assert.ok(fs.readFileSync(at(folder, 'prices.csv'), 'utf8') === csv);
      }
      assert.deepEqual([filesIn(at('whole')), filesIn(at('whole.out'))], [[], []]);
    });
  });
}
