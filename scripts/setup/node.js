import { readFileSync } from 'node:fs';
import path from 'node:path';
import { condaPrefix } from './conda.js';
import { root, SetUpError } from './system.js';
import { isAtLeast } from './versions.js';

/** This Node if it is new enough, else one from conda-forge. */
export function suitableNode() {
  const oldest = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8')).engines.node.replace('>=', '');
  if (isAtLeast(process.versions.node, oldest)) return process.execPath;
  try {
    const prefix = condaPrefix('node', [`nodejs=${parseInt(oldest, 10)}`]);
    return path.join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  } catch (error) {
    if (!(error instanceof SetUpError)) throw error;
    throw new SetUpError(
      `This is Node ${process.versions.node}. Install Node ${oldest} or later. Otherwise, ${error.message}`,
    );
  }
}

/**
 * This process's environment, in which `node` means the given one.
 * @param {string} node
 */
export function environmentWith(node) {
  const key = Object.keys(process.env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  return { ...process.env, [key]: [path.dirname(node), process.env[key]].join(path.delimiter) };
}
