// Becomes dist/cli.js. It is compiled for any old Node, so that the refusal is seen in place of a syntax error.
import path from 'node:path';
import { isAtLeast } from '../setup/versions.js';
import { loadBundle } from './code-cache.ts';

declare const OLDEST_NODE: string;

if (isAtLeast(process.versions.node, OLDEST_NODE)) {
  const args = process.argv.slice(2);
  const command = /^[a-z]+$/.exec(args[0] ?? '')?.[0] ?? 'help';
  (loadBundle(path.join(__dirname, 'main.js'), command) as { main(args: string[]): void }).main(args);
} else {
  console.error(`millrace needs Node ${OLDEST_NODE} or later, and this is Node ${process.versions.node}.`);
  process.exitCode = 1;
}
