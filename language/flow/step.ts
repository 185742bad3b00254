import { assignments } from './common.ts';
import { handlers } from './handler.ts';
import { isWritten } from './model.ts';
import { params } from './params.ts';
import {
  boolean,
  choice,
  computed,
  condition,
  duration,
  name,
  object,
  text,
  type Model,
  type ObjectShape,
} from './shape.ts';
import { cacheStep } from './steps/cache.ts';
import { callStep } from './steps/call.ts';
import { chooseStep } from './steps/choose.ts';
import { fanOutStep } from './steps/fan-out.ts';
import { gotoStep } from './steps/goto.ts';
import { groupStep } from './steps/group.ts';
import { httpStep } from './steps/http.ts';
import { joseStep } from './steps/jose.ts';
import { logStep } from './steps/log.ts';
import { notImportedStep } from './steps/not-imported.ts';
import { publishStep } from './steps/publish.ts';
import { splitStep } from './steps/split.ts';
import { sqlStep } from './steps/sql.ts';
import { stopStep } from './steps/stop.ts';
import { waitStep } from './steps/wait.ts';

export const stepKinds = {
  http: httpStep,
  publish: publishStep,
  sql: sqlStep,
  call: callStep,
  split: splitStep,
  fanOut: fanOutStep,
  choose: chooseStep,
  steps: groupStep,
  cache: cacheStep,
  jose: joseStep,
  log: logStep,
  wait: waitStep,
  goto: gotoStep,
  stop: stopStep,
  notImported: notImportedStep,
};
export type StepKindName = keyof typeof stepKinds;
const stepKindNames = Object.keys(stepKinds) as StepKindName[];

export const defaultIoTimeout = 30_000;

export const transactionActions = ['join-if-possible', 'begin-or-join', 'always-begin', 'always-join', 'none'] as const;

const kindFields = Object.fromEntries(stepKindNames.map((kind) => [kind, stepKinds[kind].shape])) as {
  [K in StepKindName]: (typeof stepKinds)[K]['shape'];
};

export const commonStepFields = {
  id: name('Names the step, and the variable that holds its result.', { declares: 'step' }),
  description: text('A note for readers, shown in the diagram.', { verbatim: true }),
  when: condition('Runs the step only when this is true.'),
  timeout: computed(duration('How long each attempt may take. Default: 30s for `http`, `sql` and `publish`.')),
  params: params('Values to read from the result: its `body`, or its `rows` for `sql`.'),
  set: assignments("Variables to derive, top down, after the step's work."),
  handlers: handlers('What to do about the outcome: retry, overwrite, route or stop.'),
  transaction: choice('How the step stands to an open transaction. Default: `join-if-possible`.', transactionActions),
  async: boolean('Starts the step on a copy of the variables, outside any transaction, and goes on.'),
  exclude: boolean('Leaves the step out, unchecked.'),
  ttl: computed(duration('For `cache`: how long the values are kept. Default: until the runner stops.')),
};

const stepFields = { ...kindFields, ...commonStepFields };

export interface Step extends Model<typeof stepFields> {}

export const step: ObjectShape<Step> = object(
  'One step: at most one kind of work, then its `params`, `set` and `handlers`.',
  stepFields,
  {
    exclusive: [{ fields: stepKindNames }],
  },
);

/** The kind that was written, even if its fields were too faulty to read. */
export function kindOf(model: Step): StepKindName | undefined {
  return (
    stepKindNames.find((kind) => model[kind] !== undefined) ?? stepKindNames.find((kind) => isWritten(model, kind))
  );
}

/** The lists of steps directly inside a step's kind. Its handlers may hold more. */
export function listsIn(model: Step): readonly (readonly Step[])[] {
  const lists = [
    model.steps,
    model.split?.steps,
    model.fanOut?.branches,
    ...(model.choose ?? []).map((each) => each.steps),
  ];
  return lists.filter((each) => each !== undefined);
}
