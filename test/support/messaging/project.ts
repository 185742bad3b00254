import { openConnector } from '../../../runner/connectors/registry.ts';
import type { QueueConnector } from '../../../runner/connectors/queue/contract.ts';
import { createRuntime } from '../../../runner/engine/runtime.ts';
import { loadProject } from '../../../runner/host/load-project.ts';
import { makeProject, startRunner, type Runner } from '../cli.ts';
import type { Files } from '../temporary.ts';
import type { Transport } from './transport.ts';

type Target = Pick<Transport, 'settings' | 'data'>;

/** A project whose flows know nothing of their broker: the environment `real` swaps it in. */
export function projectOn({ settings }: Target, flows: string, more: Files = {}): string {
  const project = JSON.stringify({ name: 'delivery', environments: { real: { connectors: { broker: settings } } } });
  return makeProject({ 'millrace.yaml': project, 'main.flow.yaml': flows, ...more });
}

export function runOn({ data }: Target, project: string, ...args: string[]): Promise<Runner> {
  return startRunner(project, { args: ['--env', 'real', ...(data ? ['--data', data] : []), ...args] });
}

/** The connector itself, in this process, as `millrace queue` has it. The caller closes it. */
export async function connectorOn(target: Target): Promise<QueueConnector> {
  const project = loadProject(projectOn(target, 'flows: {}'), { environment: 'real' });
  const runtime = createRuntime({ sink: () => {}, dataFolder: async () => target.data ?? project.folder });
  const context = { ...runtime, name: 'broker', projectFolder: project.folder, auth: undefined };
  return (await openConnector(project.connectors.get('broker'), context)) as QueueConnector;
}

export function post({ url }: Pick<Runner, 'url'>, path: string, body: unknown): Promise<Response> {
  const headers = { 'content-type': 'application/json' };
  return fetch(url + path, { method: 'POST', headers, body: typeof body === 'string' ? body : JSON.stringify(body) });
}
