import assert from 'node:assert/strict';
import path from 'node:path';
import { readIfPresent } from '../../scripts/files.ts';
import { generateAll } from '../../scripts/generated.ts';
import { root } from '../../scripts/paths.ts';

describe('generated files', () => {
  it('match their sources', async () => {
    const files = Object.entries(await generateAll());
    assert.ok(files.length > 0);
    const drifted = files.filter(([file, text]) => readIfPresent(path.join(root, file)) !== text).map(([file]) => file);
    assert.deepEqual(drifted, [], `Run "npm run generate": ${drifted.join(', ')} drifted.`);
  });
});
