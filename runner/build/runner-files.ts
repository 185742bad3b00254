import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { connectorTypes } from '../../language/flow/connector.ts';

type ModuleTable = Record<string, { readonly libraries: string[]; readonly lazy: string[] }>;

/** The parts of this installation's own bundle that `millrace run` needs for these types of connector, by relative path. */
export function runnerFiles(typesInUse: ReadonlySet<string>): Map<string, Buffer> {
  const bundle = fileURLToPath(new URL('.', import.meta.url));
  const table = JSON.parse(readFileSync(join(bundle, 'modules.json'), 'utf8')) as ModuleTable;
  // Which driver a `database` connector loads may depend on the environment's variables.
  const isUsed = (type: string, category: string) =>
    typesInUse.has(type) || (category === 'sql' && typesInUse.has('database'));
  const unused = Object.entries(connectorTypes).flatMap(([type, { category }]) =>
    (category === 'sql' || category === 'queue') && !isUsed(type, category) ? [type] : [],
  );
  // `millrace queue` goes along, for looking after dead letters where the build runs.
  const modules = new Set(['runner/cli/run.ts', 'runner/cli/queue.ts', 'runner/cli/device.ts']);
  for (const module of modules) {
    for (const lazy of table[module]?.lazy ?? []) if (!unused.some((type) => isModuleOf(type, lazy))) modules.add(lazy);
  }
  const libraries = ['runner/cli/main.ts', ...modules].flatMap((module) => table[module]?.libraries ?? []);
  const workers = readdirSync(bundle).filter((name) => name.endsWith('.worker.js'));
  const names = new Set(['cli.js', 'main.js', 'package.json', 'third-party-notices.txt', ...workers, ...libraries]);
  return new Map([...names].map((name) => [name, readFileSync(join(bundle, name))]));
}

/** A connector's module is named after its type, or lies in a folder that is. */
function isModuleOf(type: string, module: string): boolean {
  return (
    module.startsWith('runner/connectors/') && module.split('/').some((part) => part === type || part === `${type}.ts`)
  );
}
