import { connectorTypes, type Connector } from '../../language/flow/connector.ts';
import type { Project } from '../../language/project/project.ts';

/** The project with embedded queues and SQLite in place of every broker and database. None of their settings is read. */
export function withStandIns(project: Project): Project {
  const connectors = [...project.connectors].map(([name, connector]) => [name, standIn(connector)] as const);
  return { ...project, connectors: new Map(connectors) };
}

function standIn(connector: Connector): Connector {
  const { $file, $node, $parent, $field, $key, $incomplete } = connector;
  const place = { $file, $node, $parent, $field, $key, $incomplete };
  switch (connectorTypes[connector.type].category) {
    case 'queue':
      return { ...place, $shape: connectorTypes.embedded, type: 'embedded' };
    case 'sql':
      return {
        ...place,
        $shape: connectorTypes.sqlite,
        type: 'sqlite',
        init: 'init' in connector ? connector.init : undefined,
      };
    default:
      // No call leaves the runner, so a test needs neither certificates nor credentials.
      return { ...connector, tls: undefined, auth: undefined } as Connector;
  }
}
