// Each third-party package is its own bundle, dist/lib/NAME.js, which is read only when a module that imports it runs.
import { isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';
import { root } from '../paths.ts';
import { bundle, forNode, type Bundle } from './bundle.ts';

const importPrefix = 'library:';

/** Optional native add-ons. Their packages work without them, and the .vsix holds no native code. */
const addOns = ['*.node', 'cpu-features', 'pg-native', 'bufferutil', 'utf-8-validate'];

function packageOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** The bundle, relative to dist/, that holds what a specifier names. */
export function libraryFile(specifier: string): string {
  return `lib/${packageOf(specifier).replace('@', '').replace('/', '-')}.js`;
}

/** The specifier behind one of a bundle's inputs, if that input is a library. */
export function librarySpecifier(input: string): string | undefined {
  return input.startsWith(importPrefix) ? input.slice(importPrefix.length) : undefined;
}

/**
 * Points imports of packages at their bundles. An ES module stands in front of each `require`, since
 * esbuild would otherwise take the whole of `module.exports` for the default export.
 */
export const separateLibraries: Plugin = {
  name: 'separate-libraries',
  setup(build) {
    build.onResolve({ filter: /^[\w@]/ }, ({ path, kind, namespace, importer }) => {
      // The few helpers of ajv's standalone code go inline, or the whole of ajv would be read at start-up.
      if (path.startsWith('ajv/dist/runtime/') || /node_modules.ajv.dist.runtime/.test(importer)) return undefined;
      if (kind === 'entry-point' || isBuiltin(path) || path === 'vscode' || /^\w:/.test(path)) return undefined;
      if (namespace === 'required') return { path: `./${path}`, external: true };
      return { path, namespace: namespace === 'library' ? 'required' : 'library' };
    });
    build.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
      contents: `import all from '${path}'; export * from '${path}'; export default all.default;`,
    }));
    build.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('${libraryFile(path)}')['${path}']();`,
    }));
  },
};

/** Gives each specifier the exports that Node's `import` would, so that source and bundle behave alike. */
const importAsNode: Plugin = {
  name: 'import-as-node',
  setup(build) {
    build.onResolve({ filter: /^imported:/ }, ({ path }) => ({ path: `${path}.mjs`, namespace: 'imported' }));
    build.onLoad({ filter: /./, namespace: 'imported' }, ({ path }) => ({
      contents: `export * as all from '${path.slice('imported:'.length, -'.mjs'.length)}';`,
      resolveDir: root,
    }));
  },
};

/** The runner speaks HTTP/1.1. undici would load node:http2, and with it TLS, at every start; it copes without. */
const undiciWithoutHttp2: Plugin = {
  name: 'undici-without-http2',
  setup(build) {
    build.onResolve({ filter: /^node:http2$/ }, ({ path, importer }) =>
      /[\\/]undici[\\/].*client-h2\.js$/.test(importer) ? { path, namespace: 'absent' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'absent' }, () => ({ contents: 'throw new Error("Left out");' }));
  },
};

/** Bundles every package that the given bundles import. A package's subpaths share one bundle, and so its classes. */
export function bundleLibraries(importers: readonly Bundle[]): Promise<Bundle[]> {
  const specifiers = importers.flatMap(({ inputs }) => Object.keys(inputs).flatMap((i) => librarySpecifier(i) ?? []));
  const byFile = Map.groupBy([...new Set(specifiers)].sort(), libraryFile);
  return Promise.all([...byFile].map(([file, ofPackage]) => bundleLibrary(file, ofPackage)));
}

function bundleLibrary(file: string, specifiers: readonly string[]): Promise<Bundle> {
  const loaders = specifiers.map((name) => `exports['${name}'] = () => ({ ...require('imported:${name}').all });`);
  return bundle(file, {
    ...forNode,
    stdin: { contents: loaders.join('\n'), resolveDir: root },
    external: ['vscode', ...addOns],
    // The usual entry reads its WebAssembly from a file beside it.
    alias: { '@platformatic/wasm-utils': '@platformatic/wasm-utils/bundled' },
    plugins: [undiciWithoutHttp2, importAsNode],
    logLevel: 'error',
  });
}
