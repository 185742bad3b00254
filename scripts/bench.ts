// `npm run bench [CASE…]`. Each case runs in a process of its own, so that none is measured beside another's leftovers.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, cpus } from 'node:os';
import path from 'node:path';
import { resultsTable, type Result } from '../test/bench/support/results.ts';
import { buildProduct } from './build/product.ts';
import { findFiles, root } from './paths.ts';
import { explainSetUpErrors, SetUpError } from './setup/system.js';

explainSetUpErrors();
const known = findFiles('test/bench/cases/*.ts').map((file) => path.basename(file, '.ts'));
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0)
  throw new SetUpError(`There is no case ${unknown.join(', ')}. The cases are ${known.join(', ')}.`);

await buildProduct();
const results = new Map<string, Result[]>();
// It takes ten minutes, so it runs only when it is named.
const usual = known.filter((name) => name !== 'endurance');
for (const name of asked.length > 0 ? asked : usual) {
  console.error(`Running ${name}`);
  const child = fork(path.join(root, 'test/bench/support/run-case.ts'), [name]);
  child.on('message', (measured) => results.set(name, measured as Result[]));
  await once(child, 'close');
  if (results.has(name)) continue;
  console.error(`${name} failed.`);
  process.exitCode = 1;
}

console.log(`\n${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
console.log(resultsTable(results));
