import { existsSync } from 'node:fs';
import { connectorTypes } from '../../../language/flow/connector.ts';
import type { Project } from '../../../language/project/project.ts';
import { listed, nearest, suggestion } from '../../../language/rules/nearest.ts';
import type { QueueConnector, QueueDepth } from '../../connectors/queue/contract.ts';
import { lanes } from '../../delivery/delay-lanes.ts';
import { messageOf, SetupError } from '../../engine/failure.ts';
import { Generation } from '../../engine/generation.ts';
import { createRuntime } from '../../engine/runtime.ts';
import { dataFolderPath, makeDataFolder } from '../../host/data-folder.ts';
import { readEnvironment } from '../../host/environment.ts';
import { findingLine } from '../../host/finding.ts';
import { loadProject } from '../../host/load-project.ts';
import { UsageError } from '../../host/usage-error.ts';
import { judge } from '../../host/verdict.ts';
import { oneLine } from '../log-output.ts';
import { knownQueues, type KnownQueue } from './known.ts';
import type { ConnectorState, QueueAddress, QueueState } from './protocol.ts';

export interface ProjectFlags {
  readonly project: string;
  readonly env?: string;
  readonly data?: string;
  readonly connector?: string;
  readonly json?: boolean;
}

const laneNames: readonly string[] = lanes.map(({ queue }) => queue);

/** The queue connectors of a project, opened beside its runner: no flow starts, and the runner's lock is not taken. */
export class ProjectQueues {
  readonly project: Project;
  readonly generation: Generation;
  readonly known: readonly KnownQueue[];

  private constructor(project: Project, generation: Generation) {
    this.project = project;
    this.generation = generation;
    this.known = knownQueues(project, generation);
  }

  /** Only one that `stores` messages makes the data folder. The caller closes it. */
  static async open({ project: path, env, data }: ProjectFlags, stores = false): Promise<ProjectQueues> {
    const { project, errors, canProceed } = judge(loadProject(path, { environment: env }));
    // With a misread connector or environment, this could change the wrong broker.
    if (!canProceed) throw new SetupError(errors.map(findingLine).join('\n'));
    const folder = dataFolderPath(project.folder, data);
    if (data !== undefined && !stores && !existsSync(folder)) console.error(`There is no data folder ${folder} yet.`);
    const runtime = createRuntime({
      // Errors reach the user as the outcome of what was asked.
      sink: ({ level, message }) => void (level === 'warn' && console.error(oneLine(message))),
    });
    const dataFolder = async () => {
      if (stores) makeDataFolder(folder);
      return existsSync(folder) ? folder : undefined;
    };
    const input = { project: { ...project, flows: new Map() }, env: readEnvironment(project.folder) };
    return new ProjectQueues(project, await Generation.compile({ ...runtime, dataFolder }, input));
  }

  /** All the queue connectors, or just the one that the user named. */
  connectorNames(only?: string): string[] {
    const all = [...this.project.connectors].filter(([, { type }]) => connectorTypes[type].category === 'queue');
    const names = all.map(([name]) => name);
    if (only === undefined) return names;
    if (names.includes(only)) return [only];
    throw new UsageError(`There is no queue connector named ${only}. Use ${listed(names)}.`);
  }

  connector(name: string): Promise<QueueConnector> {
    return this.generation.connector('queue', name);
  }

  mentionsOf({ connector, name }: QueueAddress): KnownQueue[] {
    return this.known.filter((each) => each.connector === connector && each.name === name);
  }

  /** A queue that the project names and the broker has not made yet is empty. */
  async survey(name: string): Promise<ConnectorState> {
    const type = this.project.connectors.get(name)?.type ?? '';
    const mentions = Map.groupBy(
      this.known.filter(({ connector }) => connector === name),
      (each) => each.name,
    );
    try {
      const connector = await this.connector(name);
      const found = await connector.list([...mentions.keys(), ...(connector.delays ? [] : laneNames)]);
      const subscriptions = new Set(await connector.subscriptions?.());
      const depths = new Map<string, QueueDepth>([...mentions.keys()].map((each) => [each, { name: each, depth: 0 }]));
      for (const each of found) if (each.depth || !laneNames.includes(each.name)) depths.set(each.name, each);
      const queues = [...depths.values()].map((each) =>
        stateOf(name, each, mentions.get(each.name) ?? [], subscriptions.has(each.name)),
      );
      return { name, type, queues: queues.sort((a, b) => (a.name < b.name ? -1 : 1)) };
    } catch (error) {
      return { name, type, problem: this.explain(error) };
    }
  }

  /** The connector that has a queue: by the project's files, else by asking each. Nothing if none has. */
  async homeOf(queue: string, only: string | undefined, hint = '--connector'): Promise<string | undefined> {
    const names = this.connectorNames(only);
    const homes = names.filter((connector) => this.mentionsOf({ connector, name: queue }).length > 0);
    if (homes.length === 0) {
      for (const connector of names) if (await this.depthOf({ connector, name: queue })) homes.push(connector);
    }
    if (homes.length < 2) return homes[0];
    throw new UsageError(`There is a queue named ${queue} on ${listed(homes, 'and')}. Pick one with ${hint}.`);
  }

  async find(name: string, only: string | undefined): Promise<QueueAddress> {
    const connector = await this.homeOf(name, only);
    if (connector !== undefined) return { connector, name };
    throw new SetupError(`There is no queue named ${name}. ${this.advice(name)}`);
  }

  advice(queue: string): string {
    const names = this.known.map(({ name }) => name);
    return suggestion(nearest(queue, names), 'See "millrace queue list".');
  }

  async depthOf({ connector, name }: QueueAddress): Promise<QueueDepth | undefined> {
    return (await (await this.connector(connector)).list([name])).find((each) => each.name === name);
  }

  explain(error: unknown): string {
    return this.generation.runtime.secrets.mask(messageOf(error));
  }

  close(): Promise<void> {
    return this.generation.release();
  }
}

function stateOf(
  connector: string,
  { name, depth, atLeast, delayed }: QueueDepth,
  mentions: readonly KnownQueue[],
  isSubscription: boolean,
): QueueState {
  const holdsDeadLetters = name.endsWith('.dlq') || mentions.some(({ deadLettersOf }) => deadLettersOf !== undefined);
  const isOrphan = isSubscription && !mentions.some(({ consumer }) => consumer?.source.topic !== undefined);
  return {
    connector,
    name,
    depth,
    ...(atLeast && { atLeast }),
    ...(delayed ? { delayed } : {}),
    role: isOrphan ? 'orphan' : holdsDeadLetters ? 'deadLetters' : 'queue',
    flows: mentions.flatMap(({ consumer }) => consumer?.flow ?? []),
  };
}
