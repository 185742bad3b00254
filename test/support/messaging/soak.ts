import assert from 'node:assert/strict';
import { explainSetUpErrors, SetUpError } from '../../../scripts/setup/system.js';
import { startActiveMq } from './activemq.ts';
import { embeddedTransport } from './embedded.ts';
import { startRabbitMq } from './rabbitmq.ts';
import { underLoad } from './under-load.ts';

const systems = {
  embedded: { start: embeddedTransport, isAtomic: true },
  rabbitmq: { start: () => startRabbitMq(4), isAtomic: false },
  activemq: { start: startActiveMq, isAtomic: true },
};
const ordeal = { messages: 100_000, kills: 100 };

explainSetUpErrors();
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(systems);
const unknown = names.filter((name) => !Object.hasOwn(systems, name));
if (unknown.length > 0)
  throw new SetUpError(`There is no soak test for ${unknown}. Pick from ${Object.keys(systems).join(', ')}.`);

for (const name of names) {
  console.log(`${name}: ${ordeal.messages} messages and ${ordeal.kills} kills…`);
  const transport = await systems[name].start();
  const { accepted, duplicates } = await underLoad(transport, { ...ordeal, crashesBroker: Boolean(transport.crash) });
  console.log(`${name}: ${accepted} accepted, none lost, ${duplicates} duplicated`);
  if (systems[name].isAtomic) assert.equal(duplicates, 0);
  await transport.stop?.();
}
process.exit();
