import { commonType } from '../../expression/types.ts';
import { builtInConnectors } from '../../flow/connector.ts';
import type { ParsedFile } from '../../project/parsed-file.ts';
import type { Project } from '../../project/project.ts';
import { remembered } from '../../remembered.ts';
import { summarize, type FlowFact, type ProjectWideKind, type Summary } from './summary.ts';

type Questions = ReturnType<typeof questionsOf>;
type Question = keyof Questions;

/** Asks about the project as a whole. Every answer is plain data. */
export type Ask = <Name extends Question>(
  question: Name,
  about: Parameters<Questions[Name]>[0],
) => ReturnType<Questions[Name]>;

export interface Answer {
  readonly question: Question;
  readonly about: string;
  readonly value: unknown;
  signature?: string;
}

interface Told {
  readonly summary: Summary;
  readonly signature: string;
  /** The latest facts that this file had a part in. */
  facts?: Facts;
}

const told = new WeakMap<ParsedFile, Told>();

/** What a project's files say of one another. It stays the very same object while no file's summary changes. */
export function factsOf({ files, environment }: Project): Facts {
  const parts = files.map((file) => {
    let part = told.get(file);
    if (!part) {
      const summary = summarize(file);
      told.set(file, (part = { summary, signature: JSON.stringify(summary) }));
    }
    return part;
  });
  const signatures = [environment ?? '', ...parts.map(({ signature }) => signature)];
  const earlier = parts.find((part) => part.facts)?.facts;
  const facts = earlier?.isOf(signatures)
    ? earlier
    : new Facts(
        signatures,
        parts.map(({ summary }) => summary),
        environment,
      );
  for (const part of parts) part.facts = facts;
  return facts;
}

export class Facts {
  readonly #signatures: readonly string[];
  readonly #questions: Questions;
  readonly #answers = new Map<Question, Map<string, Answer>>();

  constructor(signatures: readonly string[], summaries: readonly Summary[], environment: string | undefined) {
    this.#signatures = signatures;
    this.#questions = questionsOf(summaries, environment);
  }

  isOf(signatures: readonly string[]): boolean {
    return (
      signatures.length === this.#signatures.length &&
      signatures.every((each, index) => each === this.#signatures[index])
    );
  }

  /** `asked` collects the answers that were given. */
  asker(asked?: Set<Answer>): Ask {
    return ((question, about) => {
      const answer = this.#answer(question, about);
      asked?.add(answer);
      return answer.value;
    }) as Ask;
  }

  /** Whether an answer from other facts is still true. */
  upholds(earlier: Answer): boolean {
    const answer = this.#answer(earlier.question, earlier.about);
    return answer.value === earlier.value || signatureOf(answer) === signatureOf(earlier);
  }

  #answer(question: Question, about: string): Answer {
    let answers = this.#answers.get(question);
    if (!answers) this.#answers.set(question, (answers = new Map()));
    let answer = answers.get(about);
    if (!answer) answers.set(about, (answer = { question, about, value: this.#questions[question](about as never) }));
    return answer;
  }
}

function signatureOf(answer: Answer): string {
  return (answer.signature ??= JSON.stringify([answer.value]));
}

/** Paths that differ only in the names that they capture are one route. */
export function routeKey({ connector, path }: NonNullable<FlowFact['http']>): string {
  return `${connector} ${routeOf(path)}`;
}

const routeOf = remembered(20_000, (path) => path.replace(/^\/|\/$/g, '').replace(/(?<!\$)\{[^{}*]*(\*?)\}/g, '{$1}'));

function questionsOf(summaries: readonly Summary[], environment: string | undefined) {
  const all = <T>(part: (summary: Summary) => readonly T[]) => summaries.flatMap(part);
  const byName = <T extends { name: string }>(items: readonly T[]) => Map.groupBy(items, ({ name }) => name);
  const builtIns = Object.entries(builtInConnectors).map(([name, type]) => ({ name, type, environment: undefined }));

  const declaredIn = new Map<string, string>();
  for (const { path, declared } of summaries)
    for (const key of declared) if (!declaredIn.has(key)) declaredIn.set(key, path);
  const used = new Set(all((each) => each.used));
  const doubts = new Set(all((each) => each.doubts));
  const connectors = byName([...all((each) => each.connectors), ...builtIns]);
  const auth = byName(all((each) => each.auth));
  const constants = byName(all((each) => each.constants));
  const paramSets = byName(all((each) => each.paramSets));
  const flows = byName(all((each) => each.flows));
  const first = Array.from(flows.values(), ([flow]) => flow!);
  const routes = Map.groupBy(first, ({ http }) => http && routeKey(http));
  const consumers = Map.groupBy(first, ({ consumes }) => consumes?.queue);
  let steps: Map<string, FlowFact['steps']> | undefined;
  const stepsById = () =>
    (steps ??= Map.groupBy(
      first.flatMap((flow) => flow.steps),
      ({ id }) => id,
    ));

  return {
    /** The first file that declares it, even if the declaration has a fault. */
    declaredIn: (key: `${ProjectWideKind} ${string}`) => declaredIn.get(key),
    isUsed: (key: `${ProjectWideKind | 'tested'} ${string}`) => used.has(key),
    isInDoubt: (name: string) => doubts.has(name),
    names: (kind: ProjectWideKind | 'step') =>
      kind === 'step'
        ? [...stepsById().keys()]
        : [...{ flow: flows, connector: connectors, auth, constant: constants, paramSet: paramSets }[kind].keys()],
    connector(name: string) {
      const declarations = connectors.get(name) ?? [];
      const base = declarations.find((each) => each.environment === undefined)?.type;
      const overrides = declarations.filter((each) => each.environment !== undefined);
      return { base, type: base ?? overrides.find((each) => each.environment === environment)?.type, overrides };
    },
    authType: (name: string) => auth.get(name)?.[0]?.type,
    /** Its type in all environments. */
    constant: (name: string) =>
      constants.has(name) ? commonType(constants.get(name)!.map(({ type }) => type)) : undefined,
    paramSet: (name: string) => paramSets.get(name)?.[0]?.params,
    flow(name: string) {
      const flow = flows.get(name)?.[0];
      if (!flow) return undefined;
      const sets = flow.use.map((set) => paramSets.get(set)?.[0]?.params);
      const params = [
        ...new Map([...sets.flatMap((set) => set ?? []), ...flow.params].map((each) => [each.name, each])).values(),
      ];
      return {
        isExcluded: flow.isExcluded,
        isWhole: flow.isWhole && !sets.includes(undefined),
        params,
        path: flow.http?.path,
      };
    },
    alwaysRuns: (name: string) => flows.get(name)?.[0]?.alwaysRuns ?? [],
    routes: (key: string) => (routes.get(key) ?? []).map(({ name, http }) => ({ name, method: http!.method })),
    /** The dead-letter queue that each consumer of a queue names. */
    consumers: (queue: string) =>
      (consumers.get(queue) ?? []).map(({ consumes }) => ({ deadLetter: consumes!.deadLetter })),
    consumedQueues: (connector: string) =>
      [...consumers.keys()].flatMap((key) => (key?.startsWith(`${connector} `) ? key.slice(connector.length + 1) : [])),
    stepKinds: (id: string) => (stepsById().get(id) ?? []).map(({ kind }) => kind),
  };
}
