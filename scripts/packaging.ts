import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import manifest from '../package.json' with { type: 'json' };
import { root } from './paths.ts';
import { npmArguments } from './setup/dependencies.js';

const baseName = `${manifest.name}-${manifest.version}`;

/** Packs the built extension into a folder, and returns the file. */
export async function packExtension(into: string): Promise<string> {
  const packagePath = path.join(into, `${baseName}.vsix`);
  await createVSIX({
    cwd: root,
    packagePath,
    dependencies: false,
    // Relative links can be rewritten only against a public repository.
    allowMissingRepository: true,
    rewriteRelativeLinks: 'repository' in manifest,
  });
  return packagePath;
}

/** Packs the built command into a folder, and returns the file. */
export function packCommand(into: string): string {
  execFileSync(process.execPath, npmArguments('pack', '--pack-destination', into), { cwd: root, stdio: 'pipe' });
  return path.join(into, `${baseName}.tgz`);
}
