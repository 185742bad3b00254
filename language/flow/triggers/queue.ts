import { backoffFields, connector, dedupe, incomingFields } from '../common.ts';
import { tryCount } from '../handler.ts';
import {
  boolean,
  computed,
  duration,
  either,
  integer,
  object,
  required,
  text,
  withDefault,
  type Read,
} from '../shape.ts';

export function holderFields(to: 'send' | 'receive') {
  return {
    options: text('Broker options, such as `routingKey=new&durable=true`.'),
    holder: object(
      'Stands for the name and options together, so that `appSettings.yml` can change them with no rebuild.',
      {
        name: required(text('The key under `queues` in `appSettings.yml`.', { verbatim: true })),
        default: required(
          text('The queue and its options, such as `orders?durable=true`.', { names: { uses: 'queue', to } }),
        ),
      },
    ),
  };
}

/** What queue and topic triggers share. */
export const consumerFields = {
  connector: withDefault(connector('queue', 'The queue connector.'), 'broker'),
  ...incomingFields,
  redelivery: object('How a failed message is tried again. Default: `{ count: 8, delay: 1s, backoff: 3 }`.', {
    count: tryCount('How many times to try again: 2 means 3 runs.'),
    delay: computed(duration('The wait before each new run. Default: 1s.')),
    ...backoffFields,
  }),
  deadLetter: text(
    "Where a message goes after its last try. Default: the queue's or subscription's name plus `.dlq`.",
    {
      names: { uses: 'queue', to: 'send' },
    },
  ),
  ordered: boolean('Retries in place, and starts a message only after the one before has committed.'),
  prefetch: integer(
    'The most messages to take from the broker before they are acknowledged. Default: 200, or twice `concurrency` if that is more; 1 when `ordered`.',
    { min: 1, max: 65_535 },
  ),
  dedupe,
  ...holderFields('receive'),
};

/** For connectors whose queues are folders. */
export const fileFields = {
  pattern: text(
    'Reads only the files whose names match, in any letter case, such as `*.csv` or `orders-*.{xml,json}`.',
  ),
  minAge: duration("How long another program's file must stay unchanged before it is read. Default: 2s."),
  poll: either("When to look for files: a duration, or a cron pattern in the machine's time zone.", [
    duration('The time between two looks.'),
    text('A cron pattern.'),
  ]),
  archive: text(
    "The folder, in the connector's root, that each file moves to when its run has succeeded. Default: it is deleted.",
  ),
};

export const queueTrigger = object(
  'Runs the flow, in a transaction, for each message on a queue.',
  { name: text('The queue.', { names: { uses: 'queue', to: 'receive' } }), ...consumerFields, ...fileFields },
  { exclusive: [{ fields: ['name', 'holder'], required: true }], example: '{ name: orders.new }' },
);
export type QueueTrigger = Read<typeof queueTrigger>;

export const defaultDeadLetter = (queueOrSubscription: string) => `${queueOrSubscription}.dlq`;

/** Splits what a holder holds, such as `orders?durable=true`. */
export function splitHeld(held: string): { name: string; options: string } {
  const [name = '', ...rest] = held.split('?');
  return { name: name.trim(), options: rest.join('?') };
}
