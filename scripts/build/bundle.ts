import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Metafile } from 'esbuild';
import { readIfPresent, writeIfChanged } from '../files.ts';
import { dist, findFiles, root } from '../paths.ts';

const cacheFolder = path.join(dist, '.cache');

export const forNode = {
  platform: 'node',
  format: 'cjs',
  target: 'node22',
  // `import()` becomes `require`, so that Node never has to start its ES module loader.
  supported: { 'dynamic-import': false },
  // V8 keeps the source in memory. Names stay, for stack traces and for libraries that read `constructor.name`.
  minifyWhitespace: true,
  minifySyntax: true,
  // Node prints the whole line on which an uncaught error was thrown.
  lineLimit: 200,
  define: {
    'import.meta.url': 'importMetaUrl',
    'import.meta.dirname': '__dirname',
    'import.meta.filename': '__filename',
  },
  inject: ['./scripts/build/import-meta.ts'],
} satisfies BuildOptions;

export interface Bundle {
  /** Relative to dist/. */
  readonly file: string;
  readonly inputs: Metafile['inputs'];
  /** The bundle's file and those that came with it, such as styles and fonts. */
  readonly outputs: readonly string[];
}

const buildInputs = ['package-lock.json', ...findFiles('scripts/build/*')];

/** Writes dist/FILE, unless its options and everything that went into it last time are unchanged. */
export async function bundle(
  file: string,
  options: BuildOptions,
  pluginInputs: readonly string[] = [],
): Promise<Bundle> {
  const recordFile = path.join(cacheFolder, `${file}.json`);
  const stampOf = ({ inputs }: Bundle) =>
    JSON.stringify([options, [...buildInputs, ...pluginInputs, ...Object.keys(inputs)].map(modifiedAt)]);

  const last: (Bundle & { stamp: string }) | null = JSON.parse(readIfPresent(recordFile) ?? 'null');
  if (last && last.stamp === stampOf(last) && last.outputs.every((output) => existsSync(path.join(dist, output)))) {
    return last;
  }

  const { metafile } = await build({
    absWorkingDir: root,
    outfile: path.join(dist, file),
    bundle: true,
    legalComments: 'none',
    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  const outputs = Object.keys(metafile.outputs).map((output) => path.posix.relative('dist', output));
  const made = { file, inputs: metafile.inputs, outputs };
  writeIfChanged(recordFile, JSON.stringify({ ...made, stamp: stampOf(made) }));
  return made;
}

function modifiedAt(input: string): number | undefined {
  // A plugin's virtual module is named `namespace:path`.
  return input.includes(':') ? undefined : statSync(path.join(root, input), { throwIfNoEntry: false })?.mtimeMs;
}
