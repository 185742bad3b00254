import { entryOf } from '../../source/yaml-tree.ts';
import { removeUnder, setUnder } from '../fixes.ts';
import type { Rule } from '../rule.ts';

export const hasNoBody = (method: unknown) => method === 'GET' || method === 'HEAD';

export const bodyOnGet: Rule = {
  flow({ steps, file, report }) {
    for (const { http } of steps) {
      if (!http?.body || http.method?.kind !== 'constant' || !hasNoBody(http.method.value)) continue;
      const message = `A ${String(http.method.value)} request has no body. Send the values in \`query\`, or use POST.`;
      report('body-on-get', entryOf(http.$node, 'body')!.key, message, () => [
        setUnder('Use POST', file, http.$node, ['method'], 'POST'),
        removeUnder('Remove the body', file, http.$node, 'body'),
      ]);
    }
  },
};
