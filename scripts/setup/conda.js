import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { findProgram, install, SetUpError, tools } from './system.js';

/**
 * Makes sure that .tools/NAME is a conda-forge prefix with these packages, and returns its path.
 * @param {string} name
 * @param {readonly string[]} packages Each a name, or `name=version`.
 */
export function condaPrefix(name, packages) {
  const prefix = path.join(tools, name);
  if (packages.every((spec) => holds(prefix, spec))) return prefix;

  const client = findProgram('micromamba') ?? findProgram('mamba') ?? findProgram('conda');
  const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...packages];
  if (!client) {
    throw new SetUpError(
      `${packages.join(' and ')} must come from conda-forge. Install micromamba (https://mamba.readthedocs.io) and run this again.`,
    );
  }
  console.error(`Installing ${packages.join(' ')} from conda-forge into .tools/${name}`);
  rmSync(prefix, { recursive: true, force: true });
  install(client, args);
  return prefix;
}

/**
 * @param {string} prefix
 * @param {string} spec
 */
function holds(prefix, spec) {
  const records = path.join(prefix, 'conda-meta');
  const [name, version = ''] = spec.split('=');
  const isRecord = (/** @type {string} */ file) =>
    file.startsWith(`${name}-${version}`) && /\d/.test(file[name.length + 1]);
  return existsSync(records) && readdirSync(records).some(isRecord);
}
