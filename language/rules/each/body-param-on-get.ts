import { nodeOf } from '../../flow/model.ts';
import { capturesOf } from '../../flow/triggers/http.ts';
import { replaceWith } from '../../source/yaml-problems.ts';
import { setUnder } from '../fixes.ts';
import type { Rule } from '../rule.ts';
import { hasNoBody } from './body-on-get.ts';

export const bodyParamOnGet: Rule = {
  flow({ flow, name: flowName, file, ask, report }) {
    const http = flow.trigger?.http;
    // A flow that others run may be handed the param.
    if (!http || !hasNoBody(http.method) || ask('isUsed', `flow ${flowName}`)) return;
    for (const { name, key, value: param } of flow.params ?? []) {
      const isCaptured = capturesOf(http.path).includes(param.path ?? name);
      if (nodeOf(param, 'from') || isCaptured || param.$incomplete) continue;
      const message = `\`${name}\` is read from the body, which a ${http.method} request does not have. Add \`from: query\`.`;
      report('body-param-on-get', key, message, () => [
        param.$node.kind === 'map'
          ? setUnder('Read it from the query', file, param.$node, ['from'], 'query')
          : replaceWith('Read it from the query', param.$node, `{ type: ${param.type}, from: query }`),
      ]);
    }
  },
};
