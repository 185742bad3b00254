/** The one declaration of the format. Reading, editing, completion, hover, forms and the XSD all come from it. */

export type ItemKind = 'application' | 'queue' | 'connector' | 'service' | 'group' | 'connection' | 'provider';

export interface FieldDeclaration {
  readonly description: string;
  /** The wrappers that a new one is written in. It is found anywhere in its item. */
  readonly within?: readonly string[];
  readonly required?: true;
  readonly many?: true;
  /** It may hold `${…}` and `#{…}`. */
  readonly template?: true;
  /** It is a whole number, no less than this. */
  readonly min?: number;
  readonly options?: readonly string[];
}

export interface ItemDeclaration {
  /** A new item takes the first. */
  readonly tags: readonly [string, ...string[]];
  readonly title: string;
  readonly description: string;
  /** The wrapper that the first item of this kind is written in. */
  readonly section: string;
  readonly idField: string;
  /** The `xsi:type` of its `uiSettings`, if that is known. */
  readonly uiType?: string;
  /** By tag, in the order in which they are written. */
  readonly fields: Readonly<Record<string, FieldDeclaration>>;
}

export const httpFactory = 'com.enactor.messageService.HTTP.HTTPMessageServiceConnectionFactory';

const name = { description: 'The name that is shown.' };
const id = (description: string) => ({ description, required: true }) as const;
const hosts = (what: string) =>
  ({ description: `The device types ${what}, with commas between them. Empty means all.`, template: true }) as const;
const processFields = { name, processId: id('The id that connections refer to.'), hostId: hosts('that it runs on') };
const inApplication = (wrapper: string) =>
  ({ within: ['connectedApplicationProcessMetaData', wrapper], many: true }) as const;
const linkType = {
  description: 'Tells apart items of different kinds that share an id.',
  options: ['PROCESS', 'QUEUE', 'SERVICE'],
};
const inEndpoint = { within: ['endpointReference'] };

const endpointFields = {
  accountCredentialsId: {
    description: "The account to sign in with. Its `url` overrides the endpoint's.",
    ...inEndpoint,
  },
  url: { description: 'The address of the endpoint.', template: true, ...inEndpoint },
} as const;

const serviceFields = {
  isDynamicEndpoint: { description: 'Whether the URL holds variables.', options: ['true', 'false'], ...inEndpoint },
  ...endpointFields,
  httpMethod: {
    description: 'The method of the call.',
    options: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'],
    ...inEndpoint,
  },
  payloadFormat: { description: 'How the body is written, such as `JSON_CLASS`.', ...inEndpoint },
  soapAction: { description: 'The action of a SOAP call.', template: true, ...inEndpoint },
} as const;

export const itemKinds: Readonly<Record<ItemKind, ItemDeclaration>> = {
  application: {
    tags: ['connectedApplication'],
    title: 'Application',
    description: 'An application, with the inputs that it reads and the outputs that it writes.',
    section: 'processes',
    idField: 'processId',
    uiType: 'ConnectedProcessEditorSettings',
    fields: {
      ...processFields,
      input: { description: 'A port that messages arrive at.', ...inApplication('inputs') },
      output: { description: 'A port that messages leave by.', ...inApplication('outputs') },
      inboundQueues: { description: 'A queue that it reads with no connection.', ...inApplication('inboundQueues') },
    },
  },
  queue: {
    tags: ['queue'],
    title: 'Queue',
    description: 'A queue. The provider of each connection decides where it is kept.',
    section: 'queues',
    idField: 'queueId',
    uiType: 'QueueEditorSettings',
    fields: {
      queueDescription: { description: 'What the queue is for.' },
      queueId: id('The id that connections refer to.'),
      queueName: { description: 'The name of the queue in the messaging system.', required: true, template: true },
      variable: { description: 'A variable that the name may use.', within: ['variables'], many: true },
      provider: {
        description: 'A provider that may reach this queue.',
        within: ['metaData', 'inputConnectionProviders'],
        many: true,
      },
    },
  },
  connector: {
    tags: ['queueConnector'],
    title: 'Queue connector',
    description: 'Moves messages from one queue to another, and commits only when the target has them.',
    section: 'processes',
    idField: 'processId',
    uiType: 'QueueConnectorEditorSettings',
    fields: {
      ...processFields,
      pollInterval: {
        description: 'Milliseconds between polls. 0 or none means 30,000.',
        within: ['queueConnectorMetaData'],
        min: 0,
        template: true,
      },
      batchSize: {
        description: 'The most messages to move in one poll. Default: 10.',
        within: ['queueConnectorMetaData'],
        min: 1,
        template: true,
      },
    },
  },
  service: {
    tags: ['webService'],
    title: 'Web service',
    description:
      "A service that applications call. Its endpoint is its own, its group's, or that of the connection's provider.",
    section: 'webServices',
    idField: 'serviceId',
    fields: { serviceId: id('The id that connections refer to.'), name, ...serviceFields },
  },
  group: {
    tags: ['webServiceGroup'],
    title: 'Web service group',
    description: 'Web services that belong together.',
    section: 'webServices',
    idField: 'name',
    fields: { name, ...endpointFields },
  },
  connection: {
    tags: ['processConnection'],
    title: 'Connection',
    description: 'A way that messages take from one item to another.',
    section: 'connections',
    idField: 'connectionId',
    fields: {
      connectionId: { description: 'The id of the connection.' },
      fromId: id('The item that it starts from.'),
      fromOutputId: { description: 'The output of the application that it starts from.' },
      fromType: linkType,
      fromHostId: hosts('that its start applies to'),
      toId: id('The item that it leads to.'),
      toInputId: { description: 'The input of the application that it leads to.' },
      toType: linkType,
      toHostId: hosts('that its end applies to'),
      providerId: { description: 'The provider that carries the messages.' },
    },
  },
  provider: {
    tags: [
      'queueConnectionProvider',
      'restServiceConnection',
      'soapServiceConnection',
      'webServiceConnection',
      'webServiceConnectionProvider',
    ],
    title: 'Provider',
    description: 'A way to reach queues or a web service.',
    section: 'connectionProviders',
    idField: 'connectionProviderId',
    fields: {
      ...serviceFields,
      connectionProviderId: id('The id that connections and queues refer to.'),
      name,
      connectionFactoryClassName: { description: 'The Java class that says which messaging system this is.' },
    },
  },
};

export const itemKindOfTag: ReadonlyMap<string, ItemKind> = new Map(
  Object.entries(itemKinds).flatMap(([kind, { tags }]) => tags.map((tag) => [tag, kind as ItemKind] as const)),
);
