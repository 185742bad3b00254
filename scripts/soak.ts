// `npm run soak [embedded|rabbitmq|activemq…]`: the delivery contract's test under load, at a hundred times the size.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { root } from './paths.ts';

const [code] = await once(fork(path.join(root, 'test/support/messaging/soak.ts'), process.argv.slice(2)), 'close');
process.exitCode = code ?? 1;
