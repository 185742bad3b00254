import { withEstate } from '../../language/enactor/project-estate.ts';
import { parseFile } from '../../language/project/parsed-file.ts';
import { createProject } from '../../language/project/project.ts';
import { fileKindOf } from '../../language/project/membership.ts';

// Small Enactor diagrams, written from their parts.

/** A list repeats the tag, and an object holds further tags. */
export function tags(values): string {
  const inner = (value) => (typeof value === 'object' ? tags(value) : value);
  return Object.entries(values)
    .flatMap(([name, given]) => [given ?? []].flat().map((value) => `<core:${name}>${inner(value)}</core:${name}>`))
    .join('');
}

export const diagram = (...items: string[]) =>
  `<core:diagram xmlns:core="http://www.enactor.com/core">\n${items
    .flat()
    .map((item) => `  ${item}\n`)
    .join('')}</core:diagram>\n`;

export const properties = (values) =>
  `<coreProperties>\n${Object.entries(values)
    .map(([name, value]) => `  <coreProperty name="${name}" value="${value}"/>\n`)
    .join('')}</coreProperties>\n`;

export const app = (processId: string, hostId?: string, { input = [], output = [], ...rest } = {}) =>
  tags({ connectedApplication: { processId, hostId, inputs: { input }, outputs: { output }, ...rest } });

export const queue = (queueId: string, rest = {}) => tags({ queue: { queueId, queueName: queueId, ...rest } });

export const connector = (processId: string, hostId?: string, settings = {}) =>
  tags({ queueConnector: { processId, hostId, queueConnectorMetaData: settings } });

export const provider = (id: string, rest = {}) =>
  tags({
    queueConnectionProvider: { connectionProviderId: id, connectionFactoryClassName: `example.${id}Factory`, ...rest },
  });

export const rest = (connectionProviderId: string, endpointReference = {}) =>
  tags({ restServiceConnection: { endpointReference, connectionProviderId } });

export const service = (serviceId: string) =>
  tags({ webServiceGroup: { name: 'Services', webService: { serviceId } } });

/** An end is an id, or `Application.Port`. The connection's id is made of both. */
export function link(from: string, to: string, providerId?: string, others = {}): string {
  const [[fromId, fromOutputId], [toId, toInputId]] = [from.split('.'), to.split('.')];
  return tags({
    processConnection: { connectionId: `${from}-${to}`, fromId, fromOutputId, toId, toInputId, providerId, ...others },
  });
}

/** A till that stores its sales, and forwards them to a ledger on another device. */
export const storeAndForward = (settings = {}) => [
  app('Till', 'POS', { output: 'Sales' }),
  queue('Local'),
  connector('Up', 'POS', settings),
  queue('Central'),
  app('Ledger', 'EM', { input: 'Sales' }),
  provider('Jdbc'),
  provider('Http'),
  link('Till.Sales', 'Local', 'Jdbc'),
  link('Local', 'Up', 'Jdbc'),
  link('Up', 'Central', 'Http'),
  link('Central', 'Ledger.Sales', 'Jdbc'),
];

export const settings = 'enactor:\n  diagram: estate.xml\n';

/** A project of these files, with no disk behind it. */
export function estateProject(given: Record<string, string>) {
  const files = { 'millrace.yaml': settings, ...given };
  const yaml = Object.entries(files).flatMap(([path, text]) =>
    fileKindOf(path) ? parseFile(fileKindOf(path), { path, text }) : [],
  );
  return withEstate(createProject('', yaml), (relative) => {
    const path = relative.replace('./', '');
    return path in files ? { path, text: files[path] } : undefined;
  });
}
