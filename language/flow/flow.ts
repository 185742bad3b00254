import { assignments, steps } from './common.ts';
import { handlers, type Handler } from './handler.ts';
import { params } from './params.ts';
import { response } from './response.ts';
import {
  boolean,
  choice,
  duration,
  integer,
  list,
  name,
  object,
  required,
  text,
  withDefault,
  type Read,
} from './shape.ts';
import { listsIn, transactionActions, type Step } from './step.ts';
import { trigger } from './trigger.ts';

export const flow = object('A flow: what starts it, what it reads, its steps and its response.', {
  description: text('A note for readers, shown in the diagram.', { verbatim: true }),
  trigger,
  throttle: object(
    'Limits how many runs start in a period.',
    {
      requests: required(integer('How many runs may start in each period.', { min: 1 })),
      per: withDefault(duration('The period.'), '1s'),
      excess: withDefault(choice('Whether the others wait, or get a 429.', ['wait', 'reject']), 'wait'),
    },
    { example: '{ requests: 100, per: 1s }' },
  ),
  concurrency: integer('How many runs may be in flight. Default: 1 for queues and topics, no cap for HTTP.', {
    min: 1,
  }),
  params: params('Values to read from the request. A bad one gives a 400 that names it.'),
  use: list('Parameter sets to add to `params`.', name('A parameter set.', { uses: 'paramSet' }), { orOne: true }),
  set: assignments('Variables to derive, top down, after `params`.'),
  handlers: handlers('Handlers that run before the steps.'),
  steps: steps('The steps, in order.'),
  response,
  onError: steps(
    'Steps to run after a failure has been rolled back. The run has still failed, unless they reach `stop: success`.',
  ),
  transaction: choice(
    '`always-begin` runs the whole flow in a transaction, as queue and topic flows are. The others work as on a step.',
    transactionActions,
  ),
  exclude: boolean('Leaves the flow out, unchecked.'),
});
export type Flow = Read<typeof flow>;

/** The lists of steps that handlers hold. */
function listsInHandlers(all: readonly Handler[] = []): (readonly Step[])[] {
  return all.map((each) => each.steps).filter((each) => each !== undefined);
}

/** Every step in the lists, at any depth, in source order. What is inside an excluded step is left out. */
export function stepsUnder(lists: readonly (readonly Step[] | undefined)[], found: Step[] = []): Step[] {
  for (const step of lists.flatMap((each) => each ?? [])) {
    found.push(step);
    if (!step.exclude) stepsUnder([...listsIn(step), ...listsInHandlers(step.handlers)], found);
  }
  return found;
}

export function stepsOf(model: Flow): Step[] {
  return stepsUnder([
    ...listsInHandlers(model.handlers),
    model.steps,
    ...listsInHandlers(model.response?.handlers),
    model.onError,
  ]);
}
