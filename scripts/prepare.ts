// npm runs this after `npm install` in a checkout, and in the temporary clone when it installs from git.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { buildProduct } from './build/product.ts';
import { root } from './paths.ts';

await buildProduct();

// For a global install from git, npm prepares the clone with an `npm install` that is global too. That one
// puts a link to the clone where the package is about to be unpacked, and the link dangles once the clone
// is deleted. So the empty folder that stood there is put back.
const { _PACOTE_NO_PREPARE_: isGitClone, npm_config_global_prefix: prefix } = process.env;
if (isGitClone && prefix) {
  const target = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', manifest.name);
  if (lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(target) === realpathSync(root)) {
    unlinkSync(target);
    mkdirSync(target);
  }
}
