import { typeOfValue, unknownType, type Type } from '../../expression/types.ts';
import type { Flow } from '../../flow/flow.ts';
import { isWritten, type Entry } from '../../flow/model.ts';
import type { Param } from '../../flow/params.ts';
import type { NameSite } from '../../flow/read.ts';
import { kindOf, listsIn, type StepKindName } from '../../flow/step.ts';
import type { Template } from '../../flow/template.ts';
import { environmentsIn, flowsIn, type ParsedFile } from '../../project/parsed-file.ts';
import { viewOf, type FileView, type FlowView } from './file-view.ts';
import { consumedBy } from './queues.ts';

/** What a file tells the rest of its project, as plain data with no offsets. Most edits leave it the same. */
export interface Summary {
  readonly path: string;
  /** Each is a kind and a name, such as `connector crm`. */
  readonly declared: readonly string[];
  readonly used: readonly string[];
  readonly doubts: readonly string[];
  readonly connectors: readonly ConnectorFact[];
  readonly auth: readonly { readonly name: string; readonly type: string }[];
  readonly constants: readonly { readonly name: string; readonly type: Type }[];
  readonly paramSets: readonly { readonly name: string; readonly params: readonly SharedParamFact[] }[];
  readonly flows: readonly FlowFact[];
}

interface ConnectorFact {
  readonly name: string;
  readonly type: string;
  readonly environment?: string;
}

interface ParamFact {
  readonly name: string;
  readonly type: string;
  readonly isRequired: boolean;
  readonly from: string | undefined;
  readonly path: string;
}

interface SharedParamFact extends ParamFact {
  /** The variables that its default reads, which each flow that uses it must have. */
  readonly reads: readonly string[];
}

export interface FlowFact {
  readonly name: string;
  readonly isExcluded: boolean;
  /** Whether all of its params could be read. */
  readonly isWhole: boolean;
  readonly params: readonly ParamFact[];
  readonly use: readonly string[];
  readonly http: { readonly connector: string; readonly method: string; readonly path: string } | undefined;
  readonly consumes: ReturnType<typeof consumedBy>;
  /** The flows that every run of it calls or goes to. */
  readonly alwaysRuns: readonly string[];
  readonly steps: readonly { readonly id: string; readonly kind: StepKindName | undefined }[];
}

const projectWideKinds = ['flow', 'connector', 'auth', 'constant', 'paramSet'] as const;
export type ProjectWideKind = (typeof projectWideKinds)[number];

export function declaredKind({ role }: NameSite): ProjectWideKind | undefined {
  return 'declares' in role ? projectWideKinds.find((kind) => kind === role.declares) : undefined;
}

export function summarize(file: ParsedFile): Summary {
  const view = viewOf(file);
  const model = file.kind === 'test' ? undefined : file.model;
  const environments = environmentsIn(file);
  const constants = [model, ...environments.map(({ value }) => value)].flatMap((each) => each?.constants ?? []);
  const live = new Map(view.flows.map((each) => [each.flow, each]));
  return {
    path: file.path,
    declared: view.names.filter(declaredKind).map((site) => `${declaredKind(site)} ${site.name}`),
    used: [...usedIn(file)].sort(),
    doubts: [...view.doubts],
    connectors: [
      ...(model?.connectors ?? []).map(({ name, value }) => ({ name, type: value.type })),
      ...environments.flatMap(({ name: environment, value }) =>
        (value.connectors ?? []).flatMap(({ name, value: { type } }) => (type ? [{ name, type, environment }] : [])),
      ),
    ],
    auth: (model?.auth ?? []).map(({ name, value }) => ({ name, type: value.type })),
    constants: constants.map(({ name, value }) => ({ name, type: typeOfConstant(value) })),
    paramSets: model?.paramSets ? paramSetFacts(model.paramSets, view) : [],
    flows: flowsIn(file).map((entry) => flowFact(entry, live.get(entry.value))),
  };
}

function paramFact({ name, value }: Entry<Param>): ParamFact {
  const isRequired = !value.optional && value.default === undefined && !value.$incomplete;
  return { name, type: value.type, isRequired, from: value.from, path: value.path ?? name };
}

function paramSetFacts(sets: readonly Entry<readonly Entry<Param>[]>[], view: FileView): Summary['paramSets'] {
  const readsBy = Map.groupBy(
    view.reads.filter(({ site }) => !site.atLoad),
    ({ site }) => site.owner,
  );
  const sharedFact = (param: Entry<Param>): SharedParamFact => ({
    ...paramFact(param),
    reads: [...new Set(readsBy.get(param.value)?.map(({ variable }) => variable.name))],
  });
  return sets.map(({ name, value }) => ({ name, params: value.map(sharedFact) }));
}

function typeOfConstant(template: Template): Type {
  return template.kind === 'constant' ? typeOfValue(template.value) : unknownType;
}

function usedIn(file: ParsedFile): Set<string> {
  const view = viewOf(file);
  const used = new Set<string>();
  for (const { names, reads } of [view, ...view.flows]) {
    const own = new Set<string>();
    for (const { name, role, owner } of names) {
      if ('declares' in role) own.add(name);
      else if (owner.$field === 'environments') continue;
      else if (role.uses === 'flow' || role.uses === 'target')
        used.add(`${file.kind === 'test' ? 'tested' : 'flow'} ${name}`);
      else if (role.uses === 'connector' || role.uses === 'auth' || role.uses === 'paramSet')
        used.add(`${role.uses} ${name}`);
    }
    for (const { variable } of reads)
      if (names === view.names || !own.has(variable.name)) used.add(`constant ${variable.name}`);
  }
  return used;
}

function flowFact({ name, value: flow }: Entry<Flow>, view: FlowView | undefined): FlowFact {
  const http = view && flow.trigger?.http;
  const isRouteKnown = http && !http.$incomplete;
  return {
    name,
    isExcluded: !view,
    isWhole: !flow.$incomplete && view?.doubts.size === 0,
    params: (flow.params ?? []).map(paramFact),
    use: flow.use ?? [],
    http: isRouteKnown ? { connector: http.connector, method: http.method, path: http.path } : undefined,
    consumes: view && consumedBy(flow),
    alwaysRuns: view ? alwaysRun(view) : [],
    steps: (view?.steps ?? []).flatMap((step) => (step.id === undefined ? [] : [{ id: step.id, kind: kindOf(step) }])),
  };
}

/** Looks only as far as the first place where a run may take another way. */
function alwaysRun({ flow, steps }: FlowView): string[] {
  const flows: string[] = [];
  const asFlow = (target: string) => (steps.some(({ id }) => id === target) ? [] : [target]);
  const router = flow.handlers?.find((handler) => !handler.set);
  if (router)
    return router.goto === undefined || router.when || router.status || router.on || router.$incomplete
      ? []
      : asFlow(router.goto);
  for (const step of flow.steps ?? []) {
    if (step.exclude || step.async) continue;
    if (step.$incomplete) break;
    if (step.call && !step.when) flows.push(step.call.flow);
    if (step.goto !== undefined && !step.when) flows.push(...asFlow(step.goto));
    if (isWritten(step, 'goto') || step.stop || step.handlers || listsIn(step).length > 0) break;
  }
  return flows;
}
