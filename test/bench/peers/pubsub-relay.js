// A relay as one would write it by hand: two workers each pull 100 messages, publish them and acknowledge them.
import { PubSub, v1 } from '@google-cloud/pubsub';

const [settings, from, to] = process.argv.slice(2);
const { project, url } = JSON.parse(settings);
const config = await new PubSub({ projectId: project, apiEndpoint: url, emulatorMode: true }).getClientConfig();
const [publisher, subscriber] = [new v1.PublisherClient(config), new v1.SubscriberClient(config)];
const [subscription, topic] = [
  `projects/${project}/subscriptions/${from}.millrace`,
  `projects/${project}/topics/${to}`,
];

async function work() {
  for (;;) {
    const [{ receivedMessages: found }] = await subscriber.pull({ subscription, maxMessages: 100 });
    if (found.length === 0) continue;
    const messages = found.map(({ message: { data, attributes } }) => ({ data, attributes }));
    await publisher.publish({ topic, messages });
    await subscriber.acknowledge({ subscription, ackIds: found.map(({ ackId }) => ackId) });
  }
}
console.log('ready');
await Promise.all([work(), work()]);
