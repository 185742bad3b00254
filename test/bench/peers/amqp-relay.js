// A queue-to-queue relay as one would write it by hand: a message is acknowledged once its copy is confirmed.
import { connect } from 'amqplib';

const [url, from, to] = process.argv.slice(2);
const connection = await connect(url, { noDelay: true });
const channel = await connection.createConfirmChannel();
await channel.assertQueue(to);
await channel.prefetch(200);
await channel.consume(from, (message) => {
  const { contentType, messageId } = message.properties;
  channel.sendToQueue(to, message.content, { persistent: true, contentType, messageId }, (error) =>
    error ? channel.nack(message) : channel.ack(message),
  );
});
console.log('ready');
