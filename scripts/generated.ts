import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { findFiles, root } from './paths.ts';

/** Text by path, relative to the checkout. Each file in scripts/generate/ exports a `generate` that returns these. */
export type GeneratedFiles = Record<string, string>;

/** Imports every file that matches, in order of name. */
export function importAll<Exports>(pattern: string): Promise<Exports[]> {
  return Promise.all(findFiles(pattern).map((file) => import(pathToFileURL(path.join(root, file)).href)));
}

export async function generateAll(): Promise<GeneratedFiles> {
  const generators = await importAll<{ generate(): GeneratedFiles | Promise<GeneratedFiles> }>('scripts/generate/*.ts');
  return Object.assign({}, ...(await Promise.all(generators.map(({ generate }) => generate()))));
}

export function jsonFile(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
