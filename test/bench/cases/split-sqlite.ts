// A list split into one insert each, with no transaction. Both sides have every row on the disk before they answer.
import assert from 'node:assert/strict';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { npmArguments } from '../../../scripts/setup/dependencies.js';
import { install } from '../../../scripts/setup/system.js';
import { makeProject, startRunner, type Runner } from '../../support/cli.ts';
import { temporaryFolder } from '../../support/temporary.ts';
import { interleaved, timed } from '../support/measure.ts';
import { installPeer, nodeRedWith } from '../support/peers.ts';
import type { Result } from '../support/results.ts';

const items = 10_000;

const flow = (file: string) => `
connectors:
  db: { type: sqlite, file: '${file}' }
flows:
  store:
    trigger:
      http: { method: POST, path: /lines }
    steps:
      - split:
          over: \${request.body}
          steps:
            - sql: insert into line values (\${item.code}, \${item.name}, \${item.balance})
`;

const nodes = (file: string) => [
  { type: 'http in', method: 'post', url: '/lines' },
  { type: 'split' },
  {
    type: 'function',
    func: 'const { code, name, balance } = msg.payload; msg.params = { $code: code, $name: name, $balance: balance }; return msg;',
  },
  { type: 'sqlite', mydb: 'db', sqlquery: 'prepared', sql: 'insert into line values ($code, $name, $balance)' },
  { type: 'join', mode: 'auto' },
  { type: 'function', func: "msg.payload = ''; return msg;" },
  { type: 'http response', statusCode: '204', wires: [] },
  { id: 'db', type: 'sqlitedb', db: file, mode: 'RWC', z: undefined, x: undefined, y: undefined, wires: undefined },
];

/** Node-RED's own SQLite node. Its add-on is compiled here, once, which takes g++, make and Python. */
function installSqliteNode(): string {
  const folder = installPeer('node-red-node-sqlite', '1.1.1');
  if (!existsSync(path.join(folder, '../sqlite3/build/Release/node_sqlite3.node'))) {
    const headers = path.resolve(realpathSync(process.execPath), '../..');
    // conda's Node keeps libuv's headers beside its own folder of them.
    const env = {
      ...process.env,
      CPATH: path.join(headers, 'include'),
      npm_config_build_from_source: 'true',
      npm_config_nodedir: headers,
    };
    install(process.execPath, npmArguments('rebuild', 'sqlite3', `--prefix=${path.resolve(folder, '../..')}`), { env });
  }
  return folder;
}

async function trial(count: number, start: (file: string) => Promise<Runner>) {
  const file = path.join(temporaryFolder(), 'lines.db');
  const database = new DatabaseSync(file, { timeout: 5000 });
  database.exec('create table line (code text primary key, name text, balance decimal(12, 2))');
  const lines = Array.from({ length: count }, (_, n) => ({
    code: `GL${n}`,
    name: `Line ${n}`,
    balance: (n * 137 + 1) / 100,
  }));
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(lines) };
  const server = await start(file);
  const { value: response, ms } = await timed(() => fetch(`${server.url}/lines`, request));
  await server.kill();
  assert.equal(response.status, 204);
  const stored = database.prepare('select count(*) as rows, sum(round(balance * 100)) as cents from line');
  assert.deepEqual({ ...stored.get() }, { rows: count, cents: (137 * count * (count - 1)) / 2 + count });
  database.close();
  return { rate: (count * 1000) / ms, ms };
}

export async function run(): Promise<Result[]> {
  const nodesDir = installSqliteNode();
  const startMillrace = (file: string) => startRunner(makeProject({ 'store.flow.yaml': flow(file) }));
  const { millrace, tenfold, nodeRed } = await interleaved(3, {
    millrace: () => trial(items, startMillrace),
    tenfold: () => trial(10 * items, startMillrace),
    nodeRed: () => trial(items, (file) => nodeRedWith(nodes(file), { nodesDir })()),
  });
  return [
    {
      measure: '10,000 items',
      unit: 'rows/s',
      millrace: millrace.rate,
      peer: { name: 'Node-RED', value: nodeRed.rate },
      target: { atLeast: 5 },
    },
    {
      measure: 'Time for ten times the items',
      unit: 'times',
      millrace: tenfold.ms / millrace.ms,
      target: { atMost: 11 },
    },
  ];
}
