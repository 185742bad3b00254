import { outputFields } from '../../enactor/declarations.ts';
import { connector, outgoingFields } from '../common.ts';
import { boolean, computed, duration, object, template, text } from '../shape.ts';
import { holderFields } from '../triggers/queue.ts';
import { stepKind } from './step-kind.ts';

export const publishStep = stepKind({
  shape: object(
    "Sends a message. With no `body`, it sends the request's bytes as they came.",
    {
      queue: template('The queue to send to.', { names: { uses: 'queue', to: 'send' } }),
      topic: template('The topic to send to.', { names: { uses: 'topic', to: 'send' } }),
      ...outputFields,
      connector: connector('queue', 'The queue connector to send through. Default: `broker`.'),
      ...outgoingFields,
      key: template('The routing or partition key.'),
      delay: computed(duration('How long the message is kept from consumers.')),
      exchange: text('The RabbitMQ exchange to send to.'),
      fileName: template('The name of the file that the message stands for. Consumers see it as `request.fileName`.'),
      correlationId: template('Links the message to a request.'),
      reply: boolean('Sends at once, even in a transaction, and waits for the answer.'),
      ...holderFields('send'),
    },
    {
      exclusive: [
        { fields: ['queue', 'topic', 'holder', 'output'], required: true },
        { fields: ['connector', 'output'] },
      ],
      example: 'queue: orders.new',
    },
  ),
  result: {
    id: { type: 'text', description: 'The id of the message.' },
    status: { type: 'integer', description: 'With `reply`, the status of the flow that answered. Otherwise 200.' },
    headers: { type: 'object', description: 'With `reply`, the headers of the answer.' },
    body: { type: 'any', description: 'With `reply`, the answer.' },
    bytes: { type: 'bytes', description: 'With `reply`, the answer as it was received.' },
  },
  paramsFrom: 'body',
  doesIo: true,
});
