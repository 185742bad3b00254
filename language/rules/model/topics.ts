import { commonType } from '../../expression/types.ts';
import { builtInConnectors } from '../../flow/connector.ts';
import { remembered } from '../../remembered.ts';
import type { FlowFact, ProjectWideKind, Summary } from './summary.ts';

// What a rule can ask about the project. A topic sees only its own part of each file's summary, so its answers
// stand while an edit changes only other parts.

function topic<Part, Questions>(
  partOf: (summary: Summary) => Part,
  questionsOf: (parts: readonly Part[], environment: string | undefined) => Questions,
) {
  return { partOf, questionsOf };
}

const byName = <T extends { name: string }>(items: readonly T[]) => Map.groupBy(items, ({ name }) => name);
const firstOfEachName = <T extends { name: string }>(items: readonly T[]) =>
  new Map(Array.from(byName(items), ([name, [first]]) => [name, first!]));

/** Paths that differ only in the names that they capture are one route. */
export function routeKey({ connector, path }: NonNullable<FlowFact['http']>): string {
  return `${connector} ${routeOf(path)}`;
}

const routeOf = remembered(20_000, (path) => path.replace(/^\/|\/$/g, '').replace(/(?<!\$)\{[^{}*]*(\*?)\}/g, '{$1}'));

const mentions = topic(
  ({ used, doubts }) => ({ used, doubts }),
  (parts) => {
    const used = new Set(parts.flatMap((each) => each.used));
    const doubts = new Set(parts.flatMap((each) => each.doubts));
    return {
      isUsed: (key: `${ProjectWideKind | 'tested'} ${string}`) => used.has(key),
      isInDoubt: (name: string) => doubts.has(name),
    };
  },
);

const declarations = topic(
  ({ path, declared, connectors, auth, constants, paramSets, flows }) => ({
    path,
    declared,
    connectors,
    auth,
    constants,
    paramSets,
    flows: flows.map(({ name, steps }) => ({ name, steps })),
  }),
  (parts, environment) => {
    const builtIns = Object.entries(builtInConnectors).map(([name, type]) => ({ name, type, environment: undefined }));

    const declaredIn = new Map<string, string>();
    for (const { path, declared } of parts)
      for (const key of declared) if (!declaredIn.has(key)) declaredIn.set(key, path);
    const connectors = byName([...parts.flatMap((each) => each.connectors), ...builtIns]);
    const auth = byName(parts.flatMap((each) => each.auth));
    const constants = byName(parts.flatMap((each) => each.constants));
    const paramSets = byName(parts.flatMap((each) => each.paramSets));
    const flows = firstOfEachName(parts.flatMap((each) => each.flows));
    let steps: Map<string, FlowFact['steps']> | undefined;
    const stepsById = () =>
      (steps ??= Map.groupBy(
        [...flows.values()].flatMap((flow) => flow.steps),
        ({ id }) => id,
      ));
    return {
      /** The first file that declares it, even if the declaration has a fault. */
      declaredIn: (key: `${ProjectWideKind} ${string}`) => declaredIn.get(key),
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
      stepKinds: (id: string) => (stepsById().get(id) ?? []).map(({ kind }) => kind),
    };
  },
);

const calling = topic(
  ({ paramSets, flows }) => ({
    paramSets,
    flows: flows.map(({ name, isExcluded, isWhole, params, use, http }) => ({
      name,
      isExcluded,
      isWhole,
      params,
      use,
      path: http?.path,
    })),
  }),
  (parts) => {
    const paramSets = firstOfEachName(parts.flatMap((each) => each.paramSets));
    let flows: Map<string, (typeof parts)[number]['flows'][number]> | undefined;
    return {
      flow(name: string) {
        const flow = (flows ??= firstOfEachName(parts.flatMap((each) => each.flows))).get(name);
        if (!flow) return undefined;
        const sets = flow.use.map((set) => paramSets.get(set)?.params);
        const params = [
          ...new Map([...sets.flatMap((set) => set ?? []), ...flow.params].map((each) => [each.name, each])).values(),
        ];
        return {
          isExcluded: flow.isExcluded,
          isWhole: flow.isWhole && !sets.includes(undefined),
          params,
          path: flow.path,
        };
      },
    };
  },
);

const wiring = topic(
  ({ flows }) => flows.map(({ name, http, consumes, alwaysRuns }) => ({ name, http, consumes, alwaysRuns })),
  (parts) => {
    const flows = firstOfEachName(parts.flat());
    const routes = Map.groupBy(flows.values(), ({ http }) => http && routeKey(http));
    const consumers = Map.groupBy(flows.values(), ({ consumes }) => consumes?.queue);
    return {
      alwaysRuns: (name: string) => flows.get(name)?.alwaysRuns ?? [],
      routes: (key: string) => (routes.get(key) ?? []).map(({ name, http }) => ({ name, method: http!.method })),
      /** The dead-letter queue that each consumer of a queue names. */
      consumers: (queue: string) =>
        (consumers.get(queue) ?? []).map(({ consumes }) => ({ deadLetter: consumes!.deadLetter })),
      consumedQueues: (connector: string) =>
        [...consumers.keys()].flatMap((key) =>
          key?.startsWith(`${connector} `) ? key.slice(connector.length + 1) : [],
        ),
    };
  },
);

export const topics = [mentions, declarations, calling, wiring];

export type Questions = ReturnType<typeof mentions.questionsOf> &
  ReturnType<typeof declarations.questionsOf> &
  ReturnType<typeof calling.questionsOf> &
  ReturnType<typeof wiring.questionsOf>;
