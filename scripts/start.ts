// `npm start`: builds, takes one order through the example, and packs the extension.
import path from 'node:path';
import { order, placeOrder } from '../test/support/orders.ts';
import { buildProduct } from './build/product.ts';
import { dist } from './paths.ts';

await buildProduct();
console.log('\nRunning examples/orders on the built-in listener and queues.\n');
const { url, answer, consumed } = await placeOrder(process.execPath, path.join(dist, 'cli.js'));
console.log(`  Sent      POST ${url} ${order}
  Answer    ${answer}
  Consumed  ${consumed}
`);
await import('./package.ts');
console.log('Keep the example running:    node dist/cli.js run examples/orders');
