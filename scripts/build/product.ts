import { chmodSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { BuildOptions } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { writeIfChanged } from '../files.ts';
import { dist, findFiles } from '../paths.ts';
import { bundle, forNode, type Bundle } from './bundle.ts';
import { bundleLibraries, separateLibraries } from './libraries.ts';
import { moduleNeeds } from './module-needs.ts';
import { thirdPartyNotices } from './notices.ts';
import { schemaSources, standaloneValidators } from './validators.ts';

const ownCode = {
  ...forNode,
  plugins: [standaloneValidators, separateLibraries],
  external: ['vscode'],
} satisfies BuildOptions;

const forBrowser = {
  platform: 'browser',
  format: 'iife',
  target: 'es2024',
  jsx: 'automatic',
  minify: true,
  loader: { '.ttf': 'file', '.svg': 'dataurl' },
  assetNames: '[name]',
} satisfies BuildOptions;

/** Brings dist/ up to date. With nothing changed it writes nothing. */
export async function buildProduct(): Promise<void> {
  const [launcher, commandLine, extension, webviews] = await Promise.all([
    bundleLauncher(),
    bundleCommandLine(),
    // VS Code would load a .js file as an ES module, because the manifest says `"type": "module"`.
    bundle('extension.cjs', { ...ownCode, entryPoints: ['client/extension.ts'] }),
    bundleWebviews(),
  ]);
  const libraries = await bundleLibraries([...commandLine.values(), extension]);
  const bundles = [launcher, ...commandLine.values(), extension, ...webviews, ...libraries];

  const needs = Object.assign({}, ...[...commandLine].map(([entry, made]) => moduleNeeds(entry, made)));
  const texts = {
    'package.json': JSON.stringify({ type: 'commonjs' }),
    'third-party-notices.txt': thirdPartyNotices(bundles),
    'modules.json': JSON.stringify(needs, null, 2),
  };
  for (const [file, text] of Object.entries(texts)) writeIfChanged(path.join(dist, file), `${text}\n`);
  removeAllBut([...bundles.flatMap(({ outputs }) => outputs), ...Object.keys(texts)]);
}

async function bundleLauncher(): Promise<Bundle> {
  const made = await bundle('cli.js', {
    entryPoints: ['scripts/build/launcher.ts'],
    platform: 'node',
    target: 'node10',
    banner: { js: '#!/usr/bin/env node' },
    define: { OLDEST_NODE: JSON.stringify(manifest.engines.node.replace('>=', '')) },
  });
  chmodSync(path.join(dist, made.file), 0o755);
  return made;
}

/** The command line and its workers, by entry point. */
async function bundleCommandLine(): Promise<Map<string, Bundle>> {
  const entries = findFiles('runner/cli/main.ts', '{language,runner,server}/**/*.worker.ts');
  const options = { ...ownCode, inject: [...ownCode.inject, './scripts/build/quiet-sqlite.ts'] };
  const bundles = entries.map(
    async (entry) =>
      [entry, await bundle(bundleName(entry), { ...options, entryPoints: [entry] }, schemaSources)] as const,
  );
  return new Map(await Promise.all(bundles));
}

/** client/FEATURE/webview/main.tsx becomes dist/webview/FEATURE.js, with its styles and workers beside it. */
function bundleWebviews(): Promise<Bundle[]> {
  const pages = findFiles('client/*/webview/main.{ts,tsx}').map(
    (entry) => [entry, `${entry.split('/')[1]}.js`] as const,
  );
  const workers = findFiles('client/*/webview/**/*.worker.ts').map((entry) => [entry, bundleName(entry)] as const);
  return Promise.all(
    [...pages, ...workers].map(([entry, name]) => bundle(`webview/${name}`, { ...forBrowser, entryPoints: [entry] })),
  );
}

function bundleName(entry: string): string {
  return `${path.posix.basename(entry, '.ts')}.js`;
}

function removeAllBut(files: readonly string[]): void {
  const wanted = new Set(files.map((file) => `dist/${file}`));
  for (const file of findFiles('dist/**/*.*')) {
    if (!wanted.has(file)) rmSync(path.join(dist, '..', file));
  }
}
