import { spanOf } from '../../flow/model.ts';
import { routeKey } from '../model/topics.ts';
import type { Rule } from '../rule.ts';

export const duplicateRoute: Rule = {
  flow({ flow, name, ask, report }) {
    const http = flow.trigger?.http;
    if (!http || http.$incomplete) return;
    const first = ask('routes', routeKey(http)).find(({ method }) => method === http.method);
    if (!first || first.name === name) return;
    const message = `The flow \`${first.name}\` already answers ${first.method} at this path. Change the method or the path.`;
    report('duplicate-route', spanOf(http, 'path'), message);
  },
};
