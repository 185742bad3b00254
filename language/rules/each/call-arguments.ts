import { spanOf } from '../../flow/model.ts';
import { capturesOf } from '../../flow/triggers/http.ts';
import { changeTo, removeKey, setUnder } from '../fixes.ts';
import { nearest, suggestion } from '../nearest.ts';
import type { Rule } from '../rule.ts';

/** A called flow's params come from `with`, else from the caller's variables, and never from the request. */
export const callArguments: Rule = {
  flow({ steps, variables, doubts, file, ask, report }) {
    for (const { call } of steps) {
      const callee = call && ask('flow', call.flow);
      if (!call || !callee?.isWhole || callee.isExcluded) continue;
      const given = new Set(call.with?.map(({ name }) => name));
      const open = callee.params.filter(({ name }) => !given.has(name));
      const taken = [...callee.params.map(({ name }) => name), ...capturesOf(callee.path ?? '')];
      const unknown = (call.with ?? []).filter(({ name }) => !taken.includes(name));
      for (const { name, key } of unknown) {
        const likely = nearest(
          name,
          open.map((param) => param.name),
        );
        const message = `\`${call.flow}\` has no param \`${name}\`. ${suggestion(likely, "Declare it in that flow's `params`.")}`;
        report('unknown-field', key, message, () => [changeTo(likely, key), removeKey(`Remove ${name}`, file, key)]);
      }
      if (unknown.length > 0 || call.$incomplete) continue;
      for (const { name, isRequired } of open) {
        if (!isRequired || variables.typeOf(name) || doubts.has(name)) continue;
        const message = `\`${call.flow}\` needs \`${name}\`, and this flow has no variable of that name. Give it in \`with\`.`;
        const title = `Give ${name} in with`;
        report('missing-field', spanOf(call, 'flow'), message, () => [
          call.$node.kind === 'map'
            ? setUnder(title, file, call.$node, ['with', name], 'TODO')
            : setUnder(title, file, call.$node, [], { flow: call.flow, with: { [name]: 'TODO' } }),
        ]);
      }
    }
  },
};
