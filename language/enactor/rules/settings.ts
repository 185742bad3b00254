import { connectorTypes } from '../../flow/connector.ts';
import { nodeOf, spanOf } from '../../flow/model.ts';
import type { Project } from '../../project/project.ts';
import { suggestion } from '../../rules/nearest.ts';
import { setValue } from '../../source/yaml-edit.ts';
import { fieldOf } from '../diagram.ts';
import { isServiceProvider } from '../links.ts';
import { placesOf } from '../project-estate.ts';
import { atField, atNode, fix, retyped, type Context } from './rule.ts';

export function missingFiles({ settings, missingFiles: paths = [] }: Project, report: Context['report']): void {
  const block = settings?.enactor;
  if (!block) return;
  const nodes = ['diagram', 'properties', 'extensions'].map((field) => nodeOf(block, field));
  const scalars = nodes.flatMap((node) => (node?.kind === 'list' ? node.items : (node ?? [])));
  for (const path of paths) {
    const node = scalars.find((each) => each.kind === 'scalar' && String(each.value) === path) ?? spanOf(block);
    report('invalid-value', atNode(block, node), `There is no file ${path}. Give its path from the project's folder.`);
  }
}

export function mappedProviders({ estate, report, likely }: Context, { settings, connectors }: Project): void {
  const block = settings?.enactor;
  if (!block) return;
  const { PROVIDER: providers, SERVICE: services } = estate.byId;
  for (const { name: id, key, value: name } of block.providers ?? []) {
    const item = providers.get(id) ?? services.get(id);
    const at = atNode(block, key);
    if (!item) {
      const meant = likely(id, [...providers.keys(), ...services.keys()]);
      report(
        'unknown-provider',
        at,
        `The diagram has no provider or web service \`${id}\`. ${suggestion(meant, '')}`.trim(),
        () => [retyped(meant, at)],
      );
      continue;
    }
    const type = connectors.get(name)?.type;
    const isService = item.kind === 'service' || isServiceProvider(item);
    if (type && connectorTypes[type].category !== (isService ? 'http' : 'queue')) {
      report(
        'wrong-connector',
        at,
        `\`${name}\` is of type \`${type}\`, but \`${id}\` needs ${isService ? 'an `http`' : 'a queue'} connector.`,
      );
    }
  }
}

export function deviceConnectors({ report }: Context, project: Project): void {
  for (const name of placesOf(project)) {
    const connector = project.connectors.get(name)!;
    if (connectorTypes[connector.type].category === 'queue') continue;
    const message = `A connector named \`${name}\` keeps that place's queues in the diagram, so it must be a queue connector. Rename this one.`;
    report('wrong-connector', atNode(connector, spanOf(connector)), message);
  }
}

export function unmappedCredentials({ estate, report }: Context, { settings, files }: Project): void {
  const [home] = files;
  if (!settings?.enactor || !home) return;
  const known = new Set(settings.enactor.credentials?.map(({ name }) => name));
  for (const item of estate.items) {
    const field = item.endpoint && fieldOf(item, 'accountCredentialsId');
    if (!field || known.has(field.value)) continue;
    const variable = field.value.toUpperCase().replace(/\W/g, '_');
    const account = { username: 'TODO', password: `\${env.${variable}_PASSWORD}` };
    report(
      'unmapped-credentials',
      atField(field),
      `millrace.yaml gives no account for \`${field.value}\`. It needs none while this is simulated.`,
      () => [
        fix(
          `Add ${field.value} to millrace.yaml`,
          home,
          ...setValue(home.document, ['enactor', 'credentials', field.value], account),
        ),
      ],
    );
  }
}
