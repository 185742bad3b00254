// In a project, a link from a flow is a new last step, and a link to a flow is its trigger.
import { connectorTypes } from '../../flow/connector.ts';
import type { Project } from '../../project/project.ts';
import type { ValueObject } from '../../values/value.ts';
import type { Graph, GraphNode } from '../graph.ts';

export type Addition = { readonly step: ValueObject } | { readonly trigger: ValueObject };

export function projectTargets(project: Project, graph: Graph, from: GraphNode): GraphNode[] {
  const linked = new Set(graph.links.filter((link) => link.from === from.id).map(({ to }) => to));
  return graph.nodes.filter((to) => to !== from && !linked.has(to.id) && additionFor(project, from, to));
}

/** What must be written for two nodes to be linked, if they can be. */
export function additionFor(project: Project, from: GraphNode, to: GraphNode): Addition | undefined {
  if (from.role === 'flow') {
    const step = stepTo(project, to);
    return step && { step };
  }
  const flow = to.role === 'flow' ? project.flows.get(to.opens!) : undefined;
  if (!flow || flow.trigger) return undefined;
  if (from.queue)
    return { trigger: { [from.role]: { name: from.queue.name, ...unless('broker', from.queue.connector) } } };
  const listener = connectorOf(project, from, 'listener');
  return listener
    ? { trigger: { http: { method: 'POST', path: `/${to.opens}`, ...unless('api', listener) } } }
    : undefined;
}

function stepTo(project: Project, to: GraphNode): ValueObject | undefined {
  if (to.role === 'flow') return { call: to.opens! };
  if (to.queue) {
    const { name, connector } = to.queue;
    const isPattern = to.role === 'topic' && /[*#]/.test(name);
    return isPattern ? undefined : { publish: { [to.role]: name, ...unless('broker', connector) } };
  }
  const [service, database] = [connectorOf(project, to, 'http'), connectorOf(project, to, 'sql')];
  if (service) return { http: { connector: service, path: '/' } };
  return database ? { sql: { ...unless('db', database), query: 'select 1 as one' } } : undefined;
}

function connectorOf(project: Project, node: GraphNode, category: string): string | undefined {
  const name = node.id.replace(/^connector:/, '');
  const connector = project.connectors.get(name);
  return connector && connectorTypes[connector.type].category === category ? name : undefined;
}

const unless = (usual: string, connector = usual): ValueObject => (connector === usual ? {} : { connector });
