import { connectorTypes, type ConnectorTypeName } from '../../flow/connector.ts';
import type { QueueFeature } from '../../flow/connectors/connector-type.ts';
import { isWritten, spanOf, type ModelNode } from '../../flow/model.ts';
import { fileFields } from '../../flow/triggers/queue.ts';
import type { FlowContext, Rule } from '../rule.ts';

const waysOut: Record<QueueFeature, string> = {
  topics: 'Use a queue for each reader, or another connector.',
  replies: 'Have the other side publish its answer to a queue, or use another connector.',
};

const traitsOf = (type: string) => connectorTypes[type as ConnectorTypeName];

/** What a flow asks of a queue connector, and its type cannot do. */
export const connectorAbilities: Rule = {
  flow(context) {
    const { queue, topic } = context.flow.trigger ?? {};
    if (topic) need(context, topic, 'name', 'topics');
    if (queue) needFolders(context, queue);
    for (const { publish } of context.steps) {
      if (publish?.topic) need(context, publish, 'topic', 'topics');
      if (publish?.reply) need(context, publish, 'reply', 'replies');
    }
  },
};

type User = ModelNode & { readonly connector?: string };

function typesOf({ ask }: FlowContext, { connector = 'broker' }: User) {
  const { base, overrides } = ask('connector', connector);
  const all = [{ type: base, environment: undefined }, ...overrides];
  return all.flatMap(({ type, environment }) => (type ? [{ connector, type, environment }] : []));
}

function need(context: FlowContext, user: User, field: string, feature: QueueFeature): void {
  const unable = typesOf(context, user).find(({ type }) => traitsOf(type).lacks?.includes(feature));
  if (!unable) return;
  const where = unable.environment === undefined ? '' : ` in the environment \`${unable.environment}\``;
  const cause = `\`${unable.connector}\` is of type \`${unable.type}\`${where}, which has no ${feature}.`;
  context.report('wrong-connector', spanOf(user, field), `${cause} ${waysOut[feature]}`);
}

/** One environment with folders is enough, so that the others can stand in for it. */
function needFolders(context: FlowContext, user: User): void {
  const written = Object.keys(fileFields).filter((field) => isWritten(user, field));
  const types = written.length > 0 ? typesOf(context, user) : [];
  if (!types[0] || types.some(({ type }) => traitsOf(type).hasFolders)) return;
  const cause = `\`${types[0].connector}\` is of type \`${types[0].type}\``;
  for (const field of written) {
    const message = `\`${field}\` is for a \`file\`, \`sftp\` or \`ftp\` connector, but ${cause}.`;
    context.report('wrong-connector', spanOf(user, field), message);
  }
}
