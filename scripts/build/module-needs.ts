import type { Bundle } from './bundle.ts';
import { libraryFile, librarySpecifier } from './libraries.ts';

/** What loading one module takes. dist/modules.json holds one for each entry point and lazily loaded module. */
export interface ModuleNeeds {
  /** The files in dist/ that it requires at once. */
  readonly libraries: string[];
  /** The modules that it may load later, each a key of the same table. */
  readonly lazy: string[];
}

export function moduleNeeds(entry: string, { inputs }: Bundle): Record<string, ModuleNeeds> {
  const table: Record<string, ModuleNeeds> = {};
  const starts = new Set([entry]);
  for (const start of starts) {
    const reached = new Set([start]);
    const lazy = new Set<string>();
    for (const module of reached) {
      for (const { path: target, kind, external } of inputs[module]?.imports ?? []) {
        if (!external) (kind === 'dynamic-import' ? lazy : reached).add(target);
      }
    }
    const libraries = new Set([...reached].flatMap((module) => librarySpecifier(module) ?? []).map(libraryFile));
    table[start] = { libraries: [...libraries].sort(), lazy: [...lazy].sort() };
    for (const module of lazy) starts.add(module);
  }
  return table;
}
