import { condaPrefix } from './conda.js';
import { installDebianPackages } from './debian.ts';

/** Programs that some tests need. Each file in test/needs/ exports one, as `need`. */
export interface Need {
  /** Debian packages. Their services are not started. */
  readonly debian?: readonly string[];
  /** conda-forge packages (`name` or `name=version`), by the name of the prefix in .tools/ that holds them. */
  readonly conda?: Readonly<Record<string, readonly string[]>>;
}

/** Installs what is missing. It is quick when nothing is, so a test calls it too, and can then be run alone. */
export function provide(...needs: readonly Need[]): void {
  installDebianPackages([...new Set(needs.flatMap(({ debian = [] }) => debian))]);
  for (const [name, packages] of needs.flatMap(({ conda = {} }) => Object.entries(conda))) condaPrefix(name, packages);
}
