// What every npm script starts. It is plain JavaScript with no dependencies, since it must work in a bare
// checkout on an older Node: it installs what is missing, then runs scripts/TASK.ts on a Node that can.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { installDependencies } from './setup/dependencies.js';
import { environmentWith, suitableNode } from './setup/node.js';
import { explainSetUpErrors } from './setup/system.js';

explainSetUpErrors();
const [task, ...args] = process.argv.slice(2);
const node = suitableNode();
installDependencies(node);

const script = path.join(import.meta.dirname, `${task}.ts`);
const { status } = spawnSync(node, ['--disable-warning=ExperimentalWarning', script, ...args], {
  env: environmentWith(node),
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
