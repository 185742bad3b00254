import { condition, object, text, type Read } from '../shape.ts';
import { consumerFields } from './queue.ts';

export const topicTrigger = object(
  'Runs the flow, in a transaction, for each message published to a topic.',
  {
    name: text('The topic. `*` matches one word and `#` any words.', { names: { uses: 'topic', to: 'receive' } }),
    subscription: text("The durable subscription. Default: the flow's name."),
    filter: condition('Runs only for messages for which this is true.'),
    exchange: text('The RabbitMQ exchange to subscribe to.'),
    ...consumerFields,
  },
  { exclusive: [{ fields: ['name', 'holder'], required: true }], example: '{ name: orders.* }' },
);
export type TopicTrigger = Read<typeof topicTrigger>;
