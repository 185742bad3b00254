import type { ConnectorContext } from '../connection.ts';
import type { Options } from './contract.ts';

/** Gives a function that warns, once for each name, of the options that are not `known`. */
export function optionWarner({ name: connector, log }: Pick<ConnectorContext, 'name' | 'log'>, known?: RegExp) {
  const warned = new Set<string>();
  return (options: Options | undefined): void => {
    for (const name in options) {
      if (known?.test(name) || warned.has(name)) continue;
      warned.add(name);
      log('warn', `Connector ${connector} ignores the option "${name}", which it does not know.`);
    }
  };
}
