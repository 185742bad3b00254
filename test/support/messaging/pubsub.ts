import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PubSub, v1 } from '@google-cloud/pubsub';
import { provide } from '../../../scripts/setup/needs.ts';
import { install, tools } from '../../../scripts/setup/system.js';
import { need } from '../../needs/cloud.ts';
import { startServer } from '../processes.ts';
import { attributesIn, letterOf, type Letter } from './transport.ts';

// The runners that tests start inherit it.
process.env.METADATA_SERVER_DETECTION = 'none';

const project = 'shop';
const [notFound, alreadyExists] = [5, 6];
const unless = (code: number) => (error) => (error.code === code ? [] : Promise.reject(error));

function compileFake(): string {
  const source = path.join(import.meta.dirname, 'fake-pubsub.go');
  const program = path.join(tools, 'fake-pubsub', hash('sha256', readFileSync(source)).slice(0, 12));
  if (existsSync(program)) return program;
  provide({ debian: need.debian });
  const env = {
    ...process.env,
    GO111MODULE: 'off',
    GOPATH: '/usr/share/gocode',
    GOCACHE: path.join(tools, 'go-cache'),
  };
  install('go', ['build', '-ldflags=-s -w', '-o', program, source], { env });
  return program;
}

/** Google's fake Pub/Sub. The caller stops it. */
export async function startPubsub() {
  const server = await startServer(compileFake(), [], { ready: 'listening on' });
  const apiEndpoint = (await server.waitForLine('listening on')).split(' ').at(-1);
  const config = (await new PubSub({ projectId: project, apiEndpoint, emulatorMode: true }).getClientConfig()) as {};
  const [publisher, subscriber] = [new v1.PublisherClient(config), new v1.SubscriberClient(config)];
  const topicOf = (queue: string) => `projects/${project}/topics/${queue}`;
  const subscriptionOf = (name: string) => `projects/${project}/subscriptions/${name}`;

  async function subscribe(queue: string, name = `${queue}.millrace`) {
    await publisher.createTopic({ name: topicOf(queue) }).catch(unless(alreadyExists));
    const subscription = { name: subscriptionOf(name), topic: topicOf(queue), ackDeadlineSeconds: 10 };
    await subscriber.createSubscription(subscription).catch(unless(alreadyExists));
  }

  return {
    settings: { type: 'pubsub', project, url: `http://${apiEndpoint}`, lease: '2s' },
    subscriber,
    subscribe,
    subscriptionOf,
    async put(queue: string, letters: readonly Letter[]) {
      await subscribe(queue);
      const messages = letters.map((letter) => ({ data: letter.body, attributes: attributesIn(letter) }));
      await publisher.publish({ topic: topicOf(queue), messages });
    },
    async drain(queue: string, name = `${queue}.millrace`) {
      const subscription = subscriptionOf(name);
      const request = { subscription, maxMessages: 100_000, returnImmediately: true };
      const [answer] = await subscriber.pull(request).catch(unless(notFound));
      const found = answer?.receivedMessages ?? [];
      if (found.length > 0) await subscriber.acknowledge({ subscription, ackIds: found.map(({ ackId }) => ackId) });
      // The fake numbers its messages, but hands them out in any order.
      return found
        .map(({ message }) => message)
        .sort((a, b) => a.messageId.slice(1) - b.messageId.slice(1))
        .map(({ data, attributes }) => letterOf(data, attributes));
    },
    stop: () => Promise.all([publisher.close(), subscriber.close(), server.kill()]),
  };
}
