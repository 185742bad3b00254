import path from 'node:path';
import { buildProduct } from './build/product.ts';
import { packCommand, packExtension } from './packaging.ts';
import { root } from './paths.ts';

await buildProduct();
console.log(`
Install the extension with:  code --install-extension ${path.basename(await packExtension(root))}
Install the command with:    npm install --global ./${path.basename(packCommand(root))}`);
