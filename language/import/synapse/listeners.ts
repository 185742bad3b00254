import { duration, textTerm } from '../bus/code.ts';
import { usualRedelivery } from '../bus/common.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { literal, type YamlFields } from '../yaml.ts';
import type { Start } from './assemble.ts';
import { folderAt, jmsDestination, jmsRedelivery, rabbitConnector, withFactory } from './brokers.ts';
import { nameOf, type Config, type Parameters } from './config.ts';
import { setting } from './properties.ts';

/** How a flow on a transport other than HTTP starts. */
export interface Listener extends Pick<Start, 'first' | 'remarks'> {
  readonly head: YamlFields;
}

type Listen = (config: Config, at: Element, parameters: Parameters) => Listener;

function typed(contentType: string | undefined): Pick<Start, 'first'> {
  return contentType ? { first: { contentType: textTerm(contentType).code } } : {};
}

const jms: Listen = (config, at, own) => {
  const parameters = at.name === 'proxy' ? withFactory(config, own, 'transportReceiver', 'jms') : own;
  const { connector, kind, name } = jmsDestination(
    config,
    at,
    parameters,
    parameters.get('transport.jms.Destination') ?? nameOf(at),
  );
  if (parameters.get('transport.jms.MessageSelector')) throw new Untranslatable('a message selector');
  const isTransacted = parameters.is('transport.jms.SessionTransacted');
  const isAcknowledged = /CLIENT/.test(parameters.get('transport.jms.SessionAcknowledgement') ?? '');
  const contentType = parameters.get('transport.jms.ContentType');
  const subscription = kind === 'topic' ? parameters.get('transport.jms.DurableSubscriberName') : undefined;
  const concurrency = parameters.number(
    'transport.jms.MaxConcurrentConsumers',
    'transport.jms.ConcurrentConsumers',
    'concurrent.consumers',
  );
  parameters.get('interval', 'transport.jms.SubscriptionDurable', 'transport.jms.DurableSubscriberClientID');
  const redelivery = jmsRedelivery(config, parameters);
  const remarks = [
    isTransacted || isAcknowledged
      ? undefined
      : 'None of the files sets transport.jms.SessionTransacted, without which a rollback dropped the message. Here a rollback always redelivers it.',
    redelivery ? undefined : `No broker.xml says how often a message is redelivered. ${usualRedelivery}`,
    contentType &&
      `Every message is read as ${contentType}, whatever it says. One that does not parse goes to the dead-letter queue at once.`,
  ];
  const trigger = {
    [kind]: {
      connector,
      name,
      subscription: subscription && literal(subscription),
      contentType: contentType && literal(contentType),
      redelivery,
    },
  };
  return {
    head: { trigger, concurrency: concurrency && concurrency > 1 ? concurrency : undefined },
    remarks,
    first: { messageId: 'request.id', ...typed(contentType).first },
  };
};

const rabbitmq: Listen = (config, at, own) => {
  const parameters = withFactory(config, own, 'transportReceiver', 'rabbitmq');
  const contentType = parameters.get('rabbitmq.message.content.type');
  const queue = {
    connector: rabbitConnector(config, at, parameters),
    name: setting(config, parameters.get('rabbitmq.queue.name') ?? nameOf(at)),
    contentType,
  };
  parameters.get('rabbitmq.queue.auto.ack', 'rabbitmq.queue.durable');
  return {
    head: { trigger: { queue } },
    remarks: [`A message may be rolled back. ${usualRedelivery}`],
    ...typed(contentType),
  };
};

/** A pattern such as `.*\.xml` as a glob. */
function globOf(pattern: string): string {
  const glob = pattern
    .replace(/^\^|\$$/g, '')
    .replace(/\.[*+]/g, '*')
    .replaceAll('\\.', '.');
  if (/[\\[\](){}|+?]/.test(glob)) throw new Untranslatable('a file pattern that is more than names and .*');
  return glob;
}

const vfs: Listen = (config, at, parameters) => {
  // Our trigger takes each file away, which would destroy what the original only read.
  if (parameters.get('transport.vfs.ActionAfterProcess') === 'NONE')
    throw new Untranslatable('files that stay in place once they are read');
  const { connector, name, root } = folderAt(config, at, parameters.get('transport.vfs.FileURI') ?? '');
  const moved = (when: string) => {
    const uri = parameters.get(`transport.vfs.MoveAfter${when}`);
    if (parameters.get(`transport.vfs.ActionAfter${when}`) !== 'MOVE' || !uri) return undefined;
    const folder = literal(uri.replace(/[\\/]*(?:\?.*)?$/, '').replace(/.*[\\/]/, ''));
    if (!uri.includes(`${root}/${folder}`)) config.note(at, `The folder ${folder} is now beside ${name}.`);
    return folder === name ? undefined : folder;
  };
  const [pattern, contentType] = [
    parameters.get('transport.vfs.FileNamePattern'),
    parameters.get('transport.vfs.ContentType'),
  ];
  const [, count, unit] = /^(\d{1,9})(ms)?$/.exec(parameters.get('transport.PollInterval') ?? '') ?? [];
  const poll = duration((count ? Number(count) * (unit ? 1 : 1000) : parameters.number('interval')) || undefined);
  const queue = {
    connector,
    name,
    contentType,
    pattern: pattern && literal(globOf(pattern)),
    poll,
    archive: moved('Process'),
    deadLetter: moved('Failure'),
    redelivery: { count: 0 },
  };
  return { head: { trigger: { queue } }, ...typed(contentType) };
};

const kafka: Listen = (config, at, parameters) => {
  const [server] = parameters.get('bootstrap.servers')?.split(',') ?? [];
  const name = parameters.get('topic.name', 'topics') ?? '';
  if (!server || !/^[\w.-]+$/.test(name)) throw new Untranslatable('other than one Kafka topic on bootstrap.servers');
  const contentType = parameters.get('contentType', 'content.type');
  const remark = 'Set `group`, and any sign-in and TLS, as in the original.';
  const connector = config.systems.broker(at, 'kafka', {
    type: 'kafka',
    url: literal(`kafka://${server.trim()}`),
    remark,
  });
  return { head: { trigger: { queue: { connector, name, contentType } } }, ...typed(contentType) };
};

const listeners = new Map(Object.entries({ jms, rabbitmq, vfs, kafka, file: vfs }));

export function listenOn(config: Config, at: Element, transport: string, parameters: Parameters): Listener {
  const listen = listeners.get(transport.endsWith('.KafkaMessageConsumer') ? 'kafka' : transport);
  if (!listen) throw new Untranslatable(`the transport ${transport}`);
  return listen(config, at, parameters);
}
