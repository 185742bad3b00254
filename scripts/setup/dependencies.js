import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { install, root } from './system.js';

/**
 * The arguments with which Node runs npm. On Windows `npm` is a batch file, which only a shell can start.
 * @param {readonly string[]} args
 */
export function npmArguments(...args) {
  const bin = path.dirname(process.execPath);
  const candidates = [
    process.env.npm_execpath ?? '',
    ...['.', '../lib'].map((folder) => path.join(bin, folder, 'node_modules/npm/bin/npm-cli.js')),
  ];
  return [candidates.find((file) => file.endsWith('npm-cli.js') && existsSync(file)) ?? 'npm-cli.js', ...args];
}

/**
 * Runs `npm ci` in a folder, unless its node_modules already holds what its lock file lists.
 * @param {string} node
 * @param {string} [folder]
 */
export function installDependencies(node, folder = root) {
  const installed = packagesIn(path.join(folder, 'node_modules/.package-lock.json'));
  const wanted = Object.entries(packagesIn(path.join(folder, 'package-lock.json')));
  const isMet = ([name, { version, optional }]) =>
    name === '' || (installed[name] ? installed[name].version === version : optional);
  if (wanted.every(isMet)) return;
  console.error(`Installing npm packages into ${path.relative(root, path.join(folder, 'node_modules'))}`);
  // `npm install --global` from git runs this with its own settings in the environment, so those are set back.
  const here = ['--global=false', '--location=project', `--prefix=${folder}`, '--include=dev'];
  install(node, npmArguments('ci', ...here, '--ignore-scripts', '--no-audit', '--no-fund'));
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}
