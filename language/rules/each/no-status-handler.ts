import { isOn } from '../../flow/handler.ts';
import type { ModelNode } from '../../flow/model.ts';
import { insertItem } from '../../source/yaml-edit.ts';
import { pathTo } from '../../source/yaml-path.ts';
import { entryOf } from '../../source/yaml-tree.ts';
import { attempt } from '../fixes.ts';
import { isStep } from '../../flow/parts.ts';
import type { Rule } from '../rule.ts';

export const noStatusHandler: Rule = {
  flow({ flow, steps, file: { document }, report }) {
    // A message is redelivered after a failure, which needs no handler.
    if (!flow.trigger?.http || flow.onError || flow.response?.error) return;
    for (const step of steps) {
      if (!step.http || step.http.accept || step.$incomplete || isHandled(step)) continue;
      const message = 'No handler takes a status of 400 or more from this call, so the caller would get a 502.';
      report('no-status-handler', entryOf(step.$node, 'http')!.key, message, () => {
        const path = pathTo(document.root, step.$node);
        const handler = { status: '4xx', stop: { error: 'REJECTED', status: 422 } };
        return [attempt('Add a status handler', () => path && insertItem(document, [...path, 'handlers'], 0, handler))];
      });
    }
  },
};

function isHandled(model: ModelNode | undefined): boolean {
  if (!model) return false;
  const handles =
    isStep(model) && (model.async || model.handlers?.some((handler) => handler.status || isOn(handler, 'status')));
  return handles || isHandled(model.$parent);
}
