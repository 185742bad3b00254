import path from 'node:path';

/**
 * Where to start a worker from: `new Worker(workerFile(import.meta.url, './db.worker.ts'))`.
 * The build makes each `*.worker.ts` a bundle of the same base name, beside the bundle that starts it.
 */
export function workerFile(importer: string, source: `${string}.worker.ts`): URL {
  return new URL(importer.endsWith('.ts') ? source : `${path.posix.basename(source, '.ts')}.js`, importer);
}
