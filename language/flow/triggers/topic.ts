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

/** Words are parted by dots. `*` is one word, and `#` any number of words, none included. */
export function topicMatcher(pattern: string): (topic: string) => boolean {
  const parts = pattern.split('.');
  return (topic) => {
    const words = topic.split('.');
    // Whether the parts so far can match the first N words, for each N. This keeps many `#` from taking long.
    let reached = [true, ...words.map(() => false)];
    for (const part of parts) {
      const before = reached;
      const first = before.indexOf(true);
      if (first < 0) return false;
      reached = before.map((_, n) =>
        part === '#' ? n >= first : before[n - 1] === true && (part === '*' || part === words[n - 1]),
      );
    }
    return reached[words.length] === true;
  };
}
