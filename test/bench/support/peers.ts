import { existsSync } from 'node:fs';
import path from 'node:path';
import { npmArguments } from '../../../scripts/setup/dependencies.js';
import { install, root, tools } from '../../../scripts/setup/system.js';
import { whenReady, type Runner } from '../../support/cli.ts';
import { freePort, startServer, TestProcess } from '../../support/processes.ts';
import { temporaryFolder } from '../../support/temporary.ts';

/** Installs one version of an npm package into .tools/ if it is not there yet, and returns the package's folder. */
export function installPeer(name: string, version: string): string {
  const prefix = path.join(tools, 'peers', `${name}-${version}`);
  // npm writes the lock file last.
  if (!existsSync(path.join(prefix, 'package-lock.json'))) {
    console.error(`Installing ${name} ${version} into ${path.relative(root, prefix)}`);
    const flags = [`--prefix=${prefix}`, '--ignore-scripts', '--no-audit', '--no-fund'];
    install(process.execPath, npmArguments('install', ...flags, `${name}@${version}`));
  }
  return path.join(prefix, 'node_modules', name);
}

/** Starts test/bench/peers/NAME.js, which prints `ready` and any URL as `millrace run` does. */
export function startHandWritten(name: string, ...args: string[]): Promise<Runner> {
  return whenReady(new TestProcess(process.execPath, [path.join(root, 'test/bench/peers', `${name}.js`), ...args]));
}

/**
 * Installs Node-RED, and returns what starts it on loopback with these nodes, on its default settings but for `settings`.
 * A node with no `wires` is wired to the next in the list; one with no `id` is given one.
 */
export function nodeRedWith(nodes: readonly object[], settings: object = {}): () => Promise<Runner> {
  const entry = path.join(installPeer('node-red', '5.0.7'), 'red.js');
  const named = nodes.map((node, index) => ({ id: `node${index}`, z: 'tab', x: 0, y: 0, ...node }));
  const wired = named.map((node, index) => ({
    wires: [named.slice(index + 1, index + 2).map(({ id }) => id)],
    ...node,
  }));
  const offline = { uiHost: '127.0.0.1', telemetry: { enabled: false, updateNotification: false } };
  const home = temporaryFolder({
    'flows.json': JSON.stringify([{ id: 'tab', type: 'tab' }, ...wired]),
    'settings.js': `module.exports = ${JSON.stringify({ flowFile: 'flows.json', ...settings, ...offline })};`,
  });
  return async () => {
    const port = await freePort();
    const server = await startServer(process.execPath, [entry, '--userDir', home, '--port', String(port)], {
      ready: 'Started flows',
    });
    const url = `http://127.0.0.1:${port}`;
    return Object.assign(server, { url, urls: [url] });
  };
}
