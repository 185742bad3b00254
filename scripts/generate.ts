import path from 'node:path';
import { writeIfChanged } from './files.ts';
import { generateAll } from './generated.ts';
import { root } from './paths.ts';

for (const [file, text] of Object.entries(await generateAll())) {
  if (writeIfChanged(path.join(root, file), text)) console.log(`wrote ${file}`);
}
