import { inputTrigger } from '../enactor/declarations.ts';
import { boolean, object } from './shape.ts';
import { httpTrigger } from './triggers/http.ts';
import { queueTrigger } from './triggers/queue.ts';
import { scheduleTrigger } from './triggers/schedule.ts';
import { topicTrigger } from './triggers/topic.ts';

export const triggerKinds = {
  http: httpTrigger,
  queue: queueTrigger,
  topic: topicTrigger,
  input: inputTrigger,
  schedule: scheduleTrigger,
  startup: boolean('Runs the flow once, to its end, before any other trigger opens. If it fails, the runner exits.', {
    example: 'true',
  }),
};
export type TriggerKindName = keyof typeof triggerKinds;

export const trigger = object('What starts the flow. With none, it runs only when called.', triggerKinds, {
  exclusive: [
    { fields: ['http', 'queue', 'topic', 'input'] },
    { fields: ['queue', 'topic', 'input', 'schedule'] },
    { fields: ['queue', 'topic', 'input', 'startup'] },
  ],
  example: 'http: { method: POST, path: /orders }',
});
