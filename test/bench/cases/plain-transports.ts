// Moving messages from one queue to another on folders, a table and another runner, beside a hand-written relay.
import { databaseTransport } from '../../support/messaging/database.ts';
import { startFtp, startSftp } from '../../support/messaging/file-servers.ts';
import { drop } from '../../support/messaging/folder-contract.ts';
import { folderTransport } from '../../support/messaging/folders.ts';
import { httpQueueTransport } from '../../support/messaging/http-queue.ts';
import { connectorOn, projectOn, runOn } from '../../support/messaging/project.ts';
import { temporaryFolder } from '../../support/temporary.ts';
import { interleaved } from '../support/measure.ts';
import { startHandWritten } from '../support/peers.ts';
import { fill, relayFlow, relayTrial } from '../support/relay-trial.ts';
import type { Result } from '../support/results.ts';

async function onDisk(root = temporaryFolder()) {
  return folderTransport(root, { type: 'file', url: root });
}

const systems = [
  { name: 'folders', start: () => onDisk(), count: 2500, peer: 'folder-relay', client: 'node:fs' },
  { name: 'SFTP', start: startSftp, count: 1000, peer: 'folder-relay', client: 'ssh2' },
  { name: 'FTP', start: startFtp, count: 600, peer: 'folder-relay', client: 'basic-ftp' },
  { name: 'PostgreSQL', start: () => databaseTransport('postgres'), count: 80_000, peer: 'table-relay', client: 'pg' },
  { name: 'http-queue', start: httpQueueTransport, count: 150_000, peer: 'http-queue-relay', client: 'node:http' },
];

async function compare({ name, start, count, peer, client }): Promise<Result> {
  const system = await start();
  const { root } = system;
  // A server's folders are filled and watched on the disk, which leaves the server to the relay.
  const connector = await connectorOn(root ? await onDisk(root) : system);
  const settings = { ...system.settings, pollInterval: undefined };
  async function trial(relay) {
    if (root) for (const queue of ['in', 'out']) drop(system, queue, {});
    await fill(connector, 'in', count);
    const figures = await relayTrial(connector, 'out', count, relay);
    for (const queue of ['in', 'out']) await system.drain(queue);
    return figures;
  }
  const { millrace, byHand } = await interleaved(2, {
    millrace: () => trial(() => runOn({ settings }, projectOn({ settings }, relayFlow('in', 'out')))),
    byHand: () => trial(() => startHandWritten(peer, JSON.stringify(settings), root ?? '')),
  });
  await connector.close();
  await (system.stop ?? system.close)?.();
  return {
    measure: `Rate on ${name}`,
    unit: 'messages/s',
    millrace: millrace.rate,
    peer: { name: `hand-written ${client}`, value: byHand.rate },
    target: { atLeast: 0.8 },
  };
}

export async function run(): Promise<Result[]> {
  const results = [];
  for (const system of systems) results.push(await compare(system));
  return results;
}
