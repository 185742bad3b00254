import { hash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Letter, Transport } from './transport.ts';

const types = { '.json': 'application/json', '.bin': 'application/octet-stream' };
const digest = (data) => hash('sha256', data).slice(0, 24);
const noteOf = (folder: string, name: string, body: Buffer) =>
  path.join(folder, '.millrace', `${digest(name)}-${body.length}.${digest(body)}.json`);

let count = 0;

/** The names of the files that other programs see in a folder. */
export function filesIn(folder: string): string[] {
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).filter((name) => !name.startsWith('.')).sort();
}

/** Reaches a connector's root on this machine's disk, by the format in docs/transports-files.md. */
export function folderTransport(root: string, settings: object): Transport & { root: string } {
  const makeFolder = (folder: string) => {
    fs.mkdirSync(folder, { recursive: true });
    // A server may run as another user.
    fs.chmodSync(folder, 0o777);
  };
  return {
    root,
    settings,
    async put(queue, letters) {
      const folder = path.join(root, queue);
      makeFolder(folder);
      for (const { body, contentType, headers } of letters) {
        const [milli, micro] = [Date.now() + Math.floor(++count / 1000), String(count % 1000).padStart(3, '0')];
        const stamp = new Date(milli).toISOString().replace(/[-:.Z]/g, '') + micro;
        const name = `${stamp}Z-${randomUUID()}${Object.keys(types).find((each) => types[each] === contentType)}`;
        if (headers) {
          makeFolder(path.join(folder, '.millrace'));
          fs.writeFileSync(noteOf(folder, name, body), JSON.stringify({ version: 1, contentType, headers }));
        }
        fs.writeFileSync(path.join(folder, '.new'), body);
        fs.renameSync(path.join(folder, '.new'), path.join(folder, name));
      }
    },
    async drain(queue) {
      const folder = path.join(root, queue);
      // A listing that is made while files arrive may miss one that is older than another that it shows.
      const last = filesIn(folder).at(-1) ?? '';
      const names = filesIn(folder).filter((name) => name <= last);
      return names.map((name): Letter => {
        const body = fs.readFileSync(path.join(folder, name));
        const note = noteOf(folder, name, body);
        const noted = fs.existsSync(note) ? JSON.parse(fs.readFileSync(note, 'utf8')) : {};
        for (const each of [path.join(folder, name), note]) fs.rmSync(each, { force: true });
        return { contentType: types[path.extname(name)], ...noted, body };
      });
    },
  };
}
