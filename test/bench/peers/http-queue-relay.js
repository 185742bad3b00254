// A relay between two queues of an http-queue server as one would write it by hand, with one commit under way at a time.
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const { url, username, password } = JSON.parse(process.argv[2]);
const options = { method: 'POST', auth: `${username}:${password}`, headers: { 'content-type': 'application/json' } };
const call = (name, body) =>
  new Promise((answer) => request(`${url}/v1/${name}`, options, answer).end(JSON.stringify(body)));

const changes = [];
let consumer;
let isCommitting = false;
async function commit() {
  isCommitting = true;
  await new Promise(setImmediate);
  while (changes.length > 0) await text(await call('commit', { changes: changes.splice(0) }));
  isCommitting = false;
}

const input = await call('consume', { queue: 'in', prefetch: 200, concurrency: 1 });
createInterface({ input }).on('line', (line) => {
  const { number, message, ...first } = JSON.parse(line || '{}');
  consumer ??= first.consumer;
  if (!message) return;
  changes.push({ sends: [{ to: { name: 'out' }, message }], settles: { consumer, number } });
  if (!isCommitting) void commit();
});
console.log('ready');
