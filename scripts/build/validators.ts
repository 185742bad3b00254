import type { Plugin } from 'esbuild';
import { findFiles } from '../paths.ts';

/** What the standalone code is made from. Some of it is in no bundle. */
export const schemaSources = findFiles('language/flow/**/*.ts');

let code: Promise<string> | undefined;

/** Puts ajv's standalone code in place of the module that compiles the schemas, so that start-up compiles none. */
export const standaloneValidators: Plugin = {
  name: 'standalone-validators',
  setup(build) {
    build.onLoad({ filter: /language[\\/]flow[\\/]validators\.ts$/ }, async () => ({
      contents: await (code ??= standaloneModule()),
    }));
  },
};

async function standaloneModule(): Promise<string> {
  const { ajv, compiledSchemas } = await import('../../language/flow/validators.ts');
  const { default: standaloneCode } = await import('ajv/dist/standalone/index.js');
  const exported = Object.fromEntries(compiledSchemas.map((kind) => [kind, kind]));
  return `export const validators = {}; ((exports) => { ${standaloneCode(ajv, exported)} })(validators);`;
}
