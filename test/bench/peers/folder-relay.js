// A folder-to-folder relay as one would write it by hand: each copy is flushed under a temporary name and renamed in
// order, and only then is its original removed.
import fs from 'node:fs/promises';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const { type, url, username, password } = JSON.parse(process.argv[2]);
const root = process.argv[3];
const { hostname: host, port } = URL.parse(url) ?? {};

async function onDisk() {
  const flushed = async (path, flags, data) => {
    const file = await fs.open(path, flags);
    if (data) await file.writeFile(data);
    await file.sync();
    await file.close();
  };
  const write = (path, data) => flushed(path, 'w', data);
  const flush = (path) => flushed(path, 'r');
  return { atOnce: 32, list: fs.readdir, read: fs.readFile, rename: fs.rename, remove: fs.unlink, write, flush };
}

async function onSftp() {
  const client = new (await import('ssh2')).default.Client();
  await new Promise((ready) => client.on('ready', ready).connect({ host, port, username, password }).setNoDelay(true));
  const sftp = await promisify(client.sftp).call(client);
  const call = (name, ...args) => promisify(sftp[name]).apply(sftp, args);
  const flushed = async (path, flags, data) => {
    const handle = await call('open', path, flags);
    if (data) await call('write', handle, data, 0, data.length, 0);
    await call('ext_openssh_fsync', handle);
    await call('close', handle);
  };
  return {
    atOnce: 32,
    list: async (path) => (await call('readdir', path)).map(({ filename }) => filename),
    read: (path) => call('readFile', path),
    write: (path, data) => flushed(path, 'w', data),
    rename: (from, to) => call('rename', from, to),
    flush: (path) => flushed(path, 'r'),
    remove: (path) => call('unlink', path),
  };
}

async function onFtp() {
  const client = new (await import('basic-ftp')).Client();
  await client.access({ host, port: Number(port), user: username, password });
  return {
    atOnce: 1,
    list: async (path) => (await client.list(path)).map(({ name }) => name),
    async read(path) {
      const pieces = [];
      await client.downloadTo(new Writable({ write: (piece, _, done) => done(void pieces.push(piece)) }), path);
      return Buffer.concat(pieces);
    },
    write: (path, data) => client.uploadFrom(Readable.from([data]), path),
    rename: (from, to) => client.rename(from, to),
    remove: (path) => client.remove(path),
  };
}

const files = await { file: onDisk, sftp: onSftp, ftp: onFtp }[type]();
console.log('ready');
for (; ; await sleep(100)) {
  const names = (await files.list(`${root}/in`)).filter((name) => !name.startsWith('.')).sort();
  while (names.length > 0) {
    const batch = names.splice(0, files.atOnce);
    await Promise.all(
      batch.map(async (name) => files.write(`${root}/out/.${name}`, await files.read(`${root}/in/${name}`))),
    );
    for (const name of batch) await files.rename(`${root}/out/.${name}`, `${root}/out/${name}`);
    await files.flush?.(`${root}/out`);
    await Promise.all(batch.map((name) => files.remove(`${root}/in/${name}`)));
  }
}
