import { compileExpression, compileText, type Resolve, type Scope } from '../../language/expression/compile.ts';
import { ExpressionError } from '../../language/expression/error.ts';
import type { Auth } from '../../language/flow/auth.ts';
import type { Connector } from '../../language/flow/connector.ts';
import { spanOf, type ModelNode } from '../../language/flow/model.ts';
import { isSecretName } from '../../language/flow/secret-name.ts';
import { settle } from '../../language/flow/settle.ts';
import type { ConnectorCategory } from '../../language/flow/shape.ts';
import type { Project } from '../../language/project/project.ts';
import type { Value } from '../../language/values/value.ts';
import type { Connection } from '../connectors/connection.ts';
import { openConnector, type ConnectionOf } from '../connectors/registry.ts';
import { sharedStateOf } from '../state/state-of.ts';
import { Cancellation } from './cancellation.ts';
import { compileFlow, type CompiledFlow } from './compile-flow.ts';
import { internalFailure, SetupError } from './failure.ts';
import { setupErrorAt } from './place.ts';
import type { Runtime } from './runtime.ts';
import { compileTemplate } from './templates.ts';
import { loadTimeVariable } from './variables.ts';

/** How a project's Enactor diagram is run. */
export interface EstateOptions {
  /** The only device type to run. */
  readonly device?: string | undefined;
  /** Milliseconds, in place of every queue connector's poll interval. */
  readonly poll?: number | undefined;
  /** No message may leave for a web service, and no account is read. */
  readonly isTest?: boolean;
}

export interface GenerationInput {
  /** Checked: it has no errors but those in `faultyFlows`. */
  readonly project: Project;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly faultyFlows?: ReadonlySet<string>;
  readonly estateOptions?: EstateOptions;
}

/** One version of a project, compiled. A reload makes a new one, and runs finish on their own. */
export class Generation {
  readonly runtime: Runtime;
  readonly project: Project;
  readonly env: GenerationInput['env'];
  readonly estateOptions: EstateOptions;
  readonly constants = new Map<string, Value>();
  readonly flows = new Map<string, CompiledFlow>();
  /** Fires when the runs that are left must be given up. */
  readonly cancellation = new Cancellation();
  readonly #connections = new Map<string, Promise<Connection>>();
  readonly #opened = new Set<Connection>();
  readonly #resolve: Resolve<Scope> = (name) => loadTimeVariable(this, name, false) ?? { read: () => null };
  #busy = 0;
  #whenIdle: (() => void)[] = [];

  private constructor(runtime: Runtime, { project, env, estateOptions = {} }: GenerationInput) {
    this.runtime = runtime;
    this.project = project;
    this.env = env;
    this.estateOptions = estateOptions;
  }

  static async compile(runtime: Runtime, input: GenerationInput): Promise<Generation> {
    const generation = new Generation(runtime, input);
    try {
      generation.#evaluateConstants();
      for (const [name, flow] of input.project.flows) {
        if (!flow.exclude)
          generation.flows.set(name, await compileFlow(name, flow, input.faultyFlows?.has(name) ?? false, generation));
      }
      await runtime.observer?.loaded?.(generation);
    } catch (error) {
      await generation.release();
      throw error;
    }
    return generation;
  }

  flow(name: string): CompiledFlow {
    const flow = this.flows.get(name);
    if (!flow) throw internalFailure(`There is no flow named ${name}.`);
    return flow;
  }

  /** Opens a connector on first use, or shares the one that is open with the same settings. */
  connector<Category extends ConnectorCategory>(_category: Category, name: string): Promise<ConnectionOf[Category]> {
    const connection = this.#connections.get(name) ?? this.#open(name);
    this.#connections.set(name, connection);
    return connection as Promise<ConnectionOf[Category]>;
  }

  /** Like a connector, but the runner's own, such as its dedupe records. `name` must not be one that a user can write. */
  service<T extends Connection>(name: string, settings: unknown, open: () => Promise<T>): Promise<T> {
    const service = this.#connections.get(name) ?? this.#acquire([name, settings], open);
    this.#connections.set(name, service);
    return service as Promise<T>;
  }

  get connections(): readonly Connection[] {
    return [...this.#opened];
  }

  hasOpened(connector: string): boolean {
    return this.#connections.has(connector);
  }

  uses(connection: Connection): boolean {
    return this.#opened.has(connection);
  }

  auth(name: string | undefined): Auth | undefined {
    const auth = name === undefined ? undefined : this.project.auth.get(name);
    return auth && this.settle(auth);
  }

  /** Works out the `${…}` that a part of the model holds over constants and `env`. */
  settle<T extends ModelNode>(model: T): T {
    const refuse = (at: ModelNode, field: string, message: string): never => {
      throw setupErrorAt(at.$file, spanOf(at, field), message);
    };
    return settle(model, {
      refuse,
      secret: (value) => this.runtime.secrets.add(value),
      evaluate: (parts, at, field) => {
        const [only] = parts;
        const isWhole = parts.length === 1 && typeof only === 'object';
        try {
          return (isWhole ? compileExpression(only, this.#resolve) : compileText(parts, this.#resolve))(
            this.runtime.clock,
          );
        } catch (error) {
          if (error instanceof ExpressionError) refuse(at, field, error.message);
          throw error;
        }
      },
    });
  }

  /** Counts work that the generation must wait for before it ends. */
  track<T>(work: Promise<T>): Promise<T> {
    this.#busy++;
    work.then(this.#finishOne, this.#finishOne);
    return work;
  }

  get isIdle(): boolean {
    return this.#busy === 0;
  }

  async idle(): Promise<void> {
    while (!this.isIdle) await new Promise<void>((resolve) => this.#whenIdle.push(resolve));
  }

  /** Lets go of its connectors. Those that no other generation uses close. */
  async release(): Promise<void> {
    await Promise.allSettled(this.#connections.values());
    const opened = [...this.#opened];
    this.#opened.clear();
    // What opened later may stand on what opened before it.
    for (const connection of opened.toReversed()) await this.runtime.connections.release(connection);
  }

  readonly #finishOne = (): void => {
    if (--this.#busy === 0) for (const resolve of this.#whenIdle.splice(0)) resolve();
  };

  #evaluateConstants(): void {
    for (const [name, { value: template, file }] of this.project.constants) {
      try {
        const value = compileTemplate(template, this.#resolve)(this.runtime.clock);
        if (isSecretName(name)) this.runtime.secrets.add(value);
        this.constants.set(name, value);
      } catch (error) {
        throw error instanceof ExpressionError ? setupErrorAt(file, template.node, error.message) : error;
      }
    }
  }

  async #open(name: string): Promise<Connection> {
    const written = this.project.connectors.get(name);
    if (!written) throw new SetupError(`There is no connector named ${name}.`);
    const settings: Connector = this.settle(written);
    const { clock, log, secrets, dataFolder } = this.runtime;
    const auth = this.auth('auth' in settings ? settings.auth : undefined);
    const sharedState = () => sharedStateOf(this);
    const context = { name, clock, log, secrets, dataFolder, auth, sharedState, projectFolder: this.project.folder };
    return this.#acquire([name, settings, auth], () => openConnector(settings, context));
  }

  async #acquire(settings: unknown, open: () => Promise<Connection>): Promise<Connection> {
    const connection = await this.runtime.connections.acquire(settings, open);
    this.#opened.add(connection);
    return connection;
  }
}
