import { connectorTypes, type ConnectorTypeName } from '../../flow/connector.ts';
import { isWritten, spanOf, type ModelNode } from '../../flow/model.ts';
import type { ConnectorCategory } from '../../flow/shape.ts';
import { changeTo } from '../fixes.ts';
import type { Rule, FlowContext } from '../rule.ts';

const needs: Record<ConnectorCategory, string> = {
  listener: 'a listener',
  http: 'an `http` connector',
  sql: 'a database',
  queue: 'a queue connector',
};

const categoryOf = (type: string | undefined) => type && connectorTypes[type as ConnectorTypeName].category;

export const wrongConnector: Rule = {
  flow(context) {
    for (const { name, role, owner } of context.names) {
      if ('uses' in role && role.uses === 'connector' && role.category) check(context, owner, name, role.category);
    }
    const { trigger } = context.flow;
    const byDefault = (model: ModelNode | undefined, name: string, category: ConnectorCategory) => {
      if (model && !isWritten(model, 'connector') && !isWritten(model, 'output')) check(context, model, name, category);
    };
    byDefault(trigger?.http, 'api', 'listener');
    byDefault(trigger?.queue ?? trigger?.topic, 'broker', 'queue');
    for (const step of context.steps) {
      byDefault(step.publish, 'broker', 'queue');
      byDefault(step.sql, 'db', 'sql');
    }
  },
};

function check({ ask, report }: FlowContext, owner: ModelNode, name: string, wanted: ConnectorCategory): void {
  const { base, overrides } = ask('connector', name);
  const wrong = [{ type: base, environment: undefined }, ...overrides].find(
    ({ type }) => type && categoryOf(type) !== wanted,
  );
  if (!wrong) return;
  const where = wrong.environment === undefined ? '' : ` in the environment \`${wrong.environment}\``;
  const fitting = ask('names', 'connector').filter(
    (each) => categoryOf(ask('connector', each).type) === wanted && each !== name,
  );
  const at = spanOf(owner, 'connector');
  report(
    'wrong-connector',
    at,
    `\`${name}\` is of type \`${wrong.type}\`${where}, but this needs ${needs[wanted]}.`,
    () => (isWritten(owner, 'connector') ? fitting.slice(0, 5).map((each) => changeTo(each, at)) : []),
  );
}
