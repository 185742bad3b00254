import { build, type Metafile } from 'esbuild';
import { root } from './paths.ts';

/** What these files import at run time, and so on down, as far as packages. `import type` leaves no trace. */
export async function importGraph(entryPoints: string[]): Promise<Metafile['inputs']> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir: 'unwritten',
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    packages: 'external',
    platform: 'node',
    loader: { '.css': 'empty', '.svg': 'empty' },
    logLevel: 'error',
  });
  return metafile.inputs;
}
