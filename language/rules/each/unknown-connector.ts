import { connectorTypes, type ConnectorTypeName } from '../../flow/connector.ts';
import type { NameSite } from '../../flow/read.ts';
import type { ConnectorCategory } from '../../flow/shape.ts';
import { parseYaml } from '../../source/parse-yaml.ts';
import { valueOf } from '../../source/yaml-value.ts';
import { changeTo, declare } from '../fixes.ts';
import { nearest, suggestion, ticked } from '../nearest.ts';
import { everywhere, type FileContext } from '../rule.ts';

const usualTypes: Record<ConnectorCategory, ConnectorTypeName> = {
  listener: 'listener',
  http: 'http',
  sql: 'sqlite',
  queue: 'embedded',
};

export const unknownConnector = everywhere((context, { names }) => {
  for (const site of names) {
    if ('uses' in site.role && site.role.uses === 'connector') check(context, site, site.role.category);
  }
});

function check(
  { ask, file, report }: FileContext,
  { name, node, owner }: NameSite,
  category: ConnectorCategory | undefined,
): void {
  const { type, overrides } = ask('connector', name);
  if (type || ask('declaredIn', `connector ${name}`) || ask('isInDoubt', name)) return;
  const environments = overrides.map(({ environment }) => environment!);
  if (owner.$field === 'environments' && environments.includes(String(owner.$key?.value))) return;
  const likely = nearest(name, ask('names', 'connector'));
  const message =
    environments.length > 0
      ? `\`${name}\` is declared only in the environment ${ticked(environments, 'and')}. Declare it under \`connectors\` too.`
      : `There is no connector \`${name}\`. ${suggestion(likely, 'Declare it under `connectors`.')}`;
  report('unknown-connector', node, message, (project) => {
    const example = category && parseYaml(connectorTypes[usualTypes[category]].example ?? '').root;
    return [
      changeTo(likely, node),
      example && declare(`Declare the connector ${name}`, project, file, ['connectors', name], valueOf(example)),
    ];
  });
}
