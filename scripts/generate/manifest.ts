// package.json's `contributes` and `activationEvents` are the sum of every client/**/contributes.ts.
import type { Contribution } from '../../client/contribution.ts';
import manifest from '../../package.json' with { type: 'json' };
import { importAll, jsonFile, type GeneratedFiles } from '../generated.ts';

export async function generate(): Promise<GeneratedFiles> {
  const features = await importAll<{ contributes: Contribution }>('client/**/contributes.ts');
  const merged = features.map(({ contributes }) => contributes).reduce(merge, {});
  const { activationEvents = [], settings, ...contributes } = merged;
  const configuration = settings && { title: manifest.displayName, properties: settings };
  return {
    'package.json': jsonFile({
      ...manifest,
      activationEvents: [...new Set(activationEvents)],
      contributes: { ...contributes, configuration },
    }),
  };
}

/** Joins lists, and merges objects key by key. */
function merge<Part extends object>(first: Part, second: Part): Part {
  if (Array.isArray(first)) return first.concat(second) as Part;
  const merged = { ...first };
  for (const key in second) {
    const [had, added] = [first[key], second[key]];
    if (had === undefined) merged[key] = added;
    else if (had instanceof Object && added instanceof Object) merged[key] = merge(had, added);
    else throw new Error(`Two features contribute "${key}".`);
  }
  return merged;
}
