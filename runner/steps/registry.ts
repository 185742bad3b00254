import type { Step, StepKindName } from '../../language/flow/step.ts';
import type { CompileContext } from '../engine/context.ts';
import { SetupError } from '../engine/failure.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import type { CompileWork, Work } from '../engine/step-work.ts';
import { compileGoto } from './goto.ts';
import { compileStop } from './stop.ts';

/** A kind's module loads only when a flow uses it. */
const implementations: { [Kind in StepKindName]: () => MaybePromise<{ compile: CompileWork<Kind> }> } = {
  cache: () => import('./cache.ts'),
  call: () => import('./call.ts'),
  choose: () => import('./choose.ts'),
  fanOut: () => import('./fan-out.ts'),
  goto: () => ({ compile: compileGoto }),
  http: () => import('./http.ts'),
  jose: () => import('./jose.ts'),
  log: () => import('./log.ts'),
  notImported: () => {
    throw new SetupError('A notImported step cannot be run.');
  },
  publish: () => import('./publish.ts'),
  split: () => import('./split.ts'),
  sql: () => import('./sql.ts'),
  steps: () => import('./group.ts'),
  stop: () => ({ compile: compileStop }),
  wait: () => import('./wait.ts'),
};

export async function compileWork<Kind extends StepKindName>(
  kind: Kind,
  step: Step,
  context: CompileContext,
): Promise<Work> {
  const fields = step[kind];
  if (fields === undefined) throw new SetupError(`A ${kind} step cannot be run.`);
  return (await implementations[kind]()).compile(fields, context, step);
}
