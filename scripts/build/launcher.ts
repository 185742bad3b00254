// Becomes dist/cli.js. It is compiled for any old Node, so that the refusal is seen in place of a syntax error.
import module from 'node:module';
import { isAtLeast } from '../setup/versions.js';

declare const OLDEST_NODE: string;

if (isAtLeast(process.versions.node, OLDEST_NODE)) {
  module.enableCompileCache();
  // Node writes the cache at exit, which a runner that is killed never reaches.
  setTimeout(module.flushCompileCache, 2000).unref();
  require('./main.js').main(process.argv.slice(2));
} else {
  console.error(`millrace needs Node ${OLDEST_NODE} or later, and this is Node ${process.versions.node}.`);
  process.exitCode = 1;
}
