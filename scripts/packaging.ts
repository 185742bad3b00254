import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import manifest from '../package.json' with { type: 'json' };
import { jsonFile } from './generated.ts';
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

/** Packs the built command into a folder, and returns the file. Its libraries are bundled, so it lists no dependencies. */
export function packCommand(into: string): string {
  const stage = mkdtempSync(path.join(tmpdir(), 'millrace-pack-'));
  try {
    const filter = (file: string) => !/^(node_modules|\.tools|\.git|\.vscode-test)$/.test(path.relative(root, file));
    cpSync(root, stage, { recursive: true, filter });
    const bare = { ...manifest, scripts: undefined, dependencies: undefined, devDependencies: undefined };
    writeFileSync(path.join(stage, 'package.json'), jsonFile(bare));
    execFileSync(process.execPath, npmArguments('pack', '--pack-destination', into), { cwd: stage, stdio: 'pipe' });
    return path.join(into, `${baseName}.tgz`);
  } finally {
    rmSync(stage, { recursive: true });
  }
}
