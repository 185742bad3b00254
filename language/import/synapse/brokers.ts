import { redeliveryOf, type Redelivery } from '../bus/common.ts';
import { wholeNumber } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import { decoded } from '../bus/secrets.ts';
import { activeMq, type Server } from '../bus/systems.ts';
import { literal, type YamlFields } from '../yaml.ts';
import { nameOf, Parameters, type Config } from './config.ts';
import { setting } from './properties.ts';

/** A queue or topic, with the connector that has it. */
export interface Destination {
  readonly connector: string | undefined;
  readonly kind: 'queue' | 'topic';
  readonly name: string;
}

/** Adds those of the connection factory in axis2.xml that they name, or else of the default one. */
export function withFactory(
  config: Config,
  parameters: Parameters,
  side: 'transportReceiver' | 'transportSender',
  transport: string,
): Parameters {
  const factories =
    (config.transport(side, transport) ?? config.transport('transportReceiver', transport))?.all('parameter') ?? [];
  const wanted = parameters.get('transport.jms.ConnectionFactory', 'rabbitmq.connection.factory');
  const named = (name: string | undefined) => factories.find((each) => nameOf(each) === name);
  const usual = () => named('default') ?? factories.find((each) => /queue/i.test(nameOf(each))) ?? factories[0];
  return parameters.inherit(new Parameters(wanted ? named(wanted) : usual()));
}

/** The broker's URL, from jndi.properties if that is where it is. */
function providerUrl(config: Config, parameters: Parameters): string {
  const { properties } = config.sources;
  const name =
    parameters.get('transport.jms.ConnectionFactoryJNDIName', 'store.jms.connection.factory') ??
    'QueueConnectionFactory';
  const written = parameters.get('java.naming.provider.url', `connectionfactory.${name}`) ?? '';
  const url = written.startsWith('$FILE:') ? (properties.get(written.slice('$FILE:'.length)) ?? '') : written;
  if (/^(?!file:)[a-z+]+:[/(]/i.test(url)) return url;
  return properties.get(`connectionfactory.${name}`) ?? properties.get('java.naming.provider.url') ?? '';
}

function jmsServer(config: Config, parameters: Parameters): Server | undefined {
  const url = providerUrl(config, parameters);
  const factory =
    parameters.get('java.naming.factory.initial') ?? config.sources.properties.get('java.naming.factory.initial') ?? '';
  const account = {
    username: parameters.get('transport.jms.UserName', 'store.jms.username', 'java.naming.security.principal'),
    password: parameters.get('transport.jms.Password', 'store.jms.password', 'java.naming.security.credentials'),
  };
  const [, username, password, virtualHost, address] =
    /^amqp:\/\/([^:]*):(.*)@[^@/]*\/([^?]*)\?.*?brokerlist='\w+:\/\/([^'?;]+)/i.exec(url) ?? [];
  if (address) {
    const remark =
      'This is the address of WSO2 Message Broker or Qpid, which Millrace is not tested with. The connector needs a broker that speaks as RabbitMQ does.';
    return {
      type: 'rabbitmq',
      url: literal(`amqp://${address}/${virtualHost}`),
      username: literal(username!),
      password: literal(password!),
      remark,
    };
  }
  if (!/activemq/i.test(factory)) return undefined;
  return activeMq(url, setting(config, account.username), setting(config, account.password));
}

export function jmsDestination(config: Config, at: Element, parameters: Parameters, written: string): Destination {
  const { properties } = config.sources;
  const [, dynamic, plain = written] = /^dynamic(Queue|Topic)s\/(.*)/.exec(written) ?? [];
  const type =
    parameters.get('transport.jms.DestinationType', 'transport.jms.ConnectionFactoryType') ?? dynamic ?? 'queue';
  const kind = /topic/i.test(type) ? 'topic' : 'queue';
  const name = parameters.get(`${kind}.${plain}`) ?? properties.get(`${kind}.${plain}`) ?? plain;
  const server = jmsServer(config, parameters);
  if (!server && !parameters.get('java.naming.factory.initial'))
    config.note(at, 'None of the files says which JMS broker this is. Import axis2.xml with them.');
  return { connector: config.systems.broker(at, 'JMS', server), kind, name: setting(config, name) };
}

export function rabbitConnector(config: Config, at: Element, parameters: Parameters): string | undefined {
  const [host, port, virtualHost, username, password] = [
    'server.host.name',
    'server.port',
    'server.virtual.host',
    'server.user.name',
    'server.password',
  ].map((name) =>
    parameters.get(
      `rabbitmq.${name}`,
      `store.rabbitmq.${name
        .replace(/^server\./, '')
        .replace('user.name', 'username')
        .replace(/^port$/, 'host.port')}`,
    ),
  );
  const isSecure = parameters.is('rabbitmq.connection.ssl.enabled');
  const url = `amqp${isSecure ? 's' : ''}://${setting(config, host) ?? 'localhost'}${port ? `:${setting(config, port)}` : ''}${virtualHost ? `/${encodeURIComponent(virtualHost)}` : ''}`;
  return config.systems.broker(at, 'rabbit', {
    type: 'rabbitmq',
    url,
    username: setting(config, username),
    password: setting(config, password),
  });
}

/** A VFS folder is a queue in the folder above it. */
export function folderAt(config: Config, at: Element, uri: string): Destination & { root: string } {
  const [, scheme, username, password, root = '', name] =
    /^(?:vfs:)?(file|s?ftp):\/\/(?:([^:/@]+)(?::([^/]*))?@)?(.*)\/([^/?]+)\/?(?:\?.*)?$/.exec(
      setting(config, uri.trim()).replaceAll('\\', '/'),
    ) ?? [];
  if (!name) throw new Untranslatable('a folder that is not fixed, or neither local nor on FTP or SFTP');
  // VFS starts an SFTP path in the user's home folder.
  const isInHome = scheme === 'sftp' && !/UserDirIsRoot=false/i.test(uri);
  const server = {
    type: scheme!,
    url: `${scheme}://${isInHome ? root.replace(/^[^/]*/, '$&/~') : root || '/'}`,
    username: username && decoded(username),
    password: password && decoded(password),
    remark: scheme === 'sftp' ? "Give the server's host key in .env, and check the folder in `url`." : undefined,
  };
  return { connector: config.systems.broker(at, 'files', server), kind: 'queue', name, root };
}

/** How the JMS broker redelivers after a rollback. Each of these counts leaves out the first run, as ours does. */
export function jmsRedelivery(config: Config, parameters: Parameters): YamlFields | undefined {
  const url = providerUrl(config, parameters);
  const inUrl = (name: string) => wholeNumber(new RegExp(`[?&.]${name}='?(-?\\d+)`, 'i').exec(url)?.[1]);
  const policy = (name: string) => parameters.number(`redeliveryPolicy.${name}`) ?? inUrl(name);
  const redelivery: Redelivery =
    jmsServer(config, parameters)?.type === 'activemq'
      ? {
          count: policy('maximumRedeliveries') ?? 6,
          delay: policy('redeliveryDelay') ?? policy('initialRedeliveryDelay') ?? 1000,
        }
      : { count: wholeNumber(config.setting('maximumRedeliveryAttempts')[0]?.text), delay: inUrl('redeliverydelay') };
  return redeliveryOf(redelivery);
}
