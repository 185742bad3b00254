import type { Flow } from '../../flow/flow.ts';
import type { Handler } from '../../flow/handler.ts';
import { isWritten, spanOf, type ModelNode } from '../../flow/model.ts';
import { kindOf, type Step } from '../../flow/step.ts';
import { entryOf } from '../../source/yaml-tree.ts';
import { removeUnder, setUnder } from '../fixes.ts';
import { headOf } from '../model/file-view.ts';
import { resultOf } from '../model/variables.ts';
import type { FlowContext, Rule } from '../rule.ts';

/** Fields of steps and handlers that need, or rule out, one another. */
export const stepSettings: Rule = {
  flow(context) {
    const { flow, steps } = context;
    for (const step of steps) if (!step.$incomplete) checkStep(context, step);
    for (const handler of [...(flow.handlers ?? []), ...(flow.response?.handlers ?? [])]) {
      for (const field of ['retry', 'status', 'on'] as const) {
        if (handler[field] && !(field === 'on' && takesFailedSet(flow, handler)))
          refuse(
            context,
            handler,
            field,
            `\`${field}\` works only in a step's handlers. Move this handler to a step, or to a group of \`steps\`.`,
          );
      }
    }
  },
};

/** All that can fail before a flow's own handlers is its `set`. */
function takesFailedSet({ set, handlers }: Flow, handler: Handler): boolean {
  return Boolean(set && handlers?.includes(handler) && handler.on?.every((kind) => kind === 'expression'));
}

function checkStep(context: FlowContext, step: Step): void {
  const { file, report } = context;
  const { http, jose } = step;
  const lacks = (model: ModelNode, field: string, value: string, message: string, at = spanOf(model)) =>
    report('missing-field', at, message, () => [
      setUnder(`Add ${field}`, file, model.$node, [field], value, ['steps']),
    ]);

  if (http && !['connector', 'url', 'output'].some((field) => isWritten(http, field))) {
    const message = 'An `http` step needs a `connector` to go with its `path`, or a whole `url`.';
    if (http.path) lacks(http, 'connector', 'TODO', message);
    else lacks(http, 'url', 'http://localhost', message);
  }
  if (jose && !jose.decode && !jose.key)
    lacks(jose, 'key', '${env.JOSE_KEY}', 'Add `key`: only `decode` works without one.');
  for (const choice of step.choose?.slice(0, -1) ?? []) {
    if (!choice.when) lacks(choice, 'when', 'TODO', 'Add `when`: only the last choice may have none.', headOf(choice));
  }
  if (step.ttl && !step.cache)
    refuse(context, step, 'ttl', '`ttl` says how long a `cache` step keeps its values. Remove it here.');
  if (step.params?.length && !resultOf(step)) {
    const kind = kindOf(step);
    refuse(
      context,
      step,
      'params',
      `\`params\` reads a step's result, and ${kind ? `a \`${kind}\` step` : 'this step'} has none. Use \`set\`.`,
    );
  }
}

function refuse({ file, report }: FlowContext, model: ModelNode, field: string, message: string): void {
  report('invalid-value', entryOf(model.$node, field)!.key, message, () =>
    field === 'ttl' ? [removeUnder('Remove ttl', file, model.$node, field)] : [],
  );
}
