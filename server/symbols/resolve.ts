import { flowTest } from '../../language/flow/flow-test.ts';
import type { Flow } from '../../language/flow/flow.ts';
import { enclosing, nodeOf, type ModelNode } from '../../language/flow/model.ts';
import type { Site } from '../../language/flow/read.ts';
import type { NameRole } from '../../language/flow/shape.ts';
import type { ParsedFile } from '../../language/project/parsed-file.ts';
import { paramsOf, type Project } from '../../language/project/project.ts';
import { queueAt } from '../../language/rules/model/queues.ts';
import { isDeclaration, kindOfRole, mentionsIn, type Mention } from './mentions.ts';

/**
 * Where a name has one meaning: a flow for its variables and step ids, a `split` for its item, an `x => …` for its
 * parameter, and a label such as `connector` for what is project-wide. A name and a home make a symbol.
 */
export type Home = string | object;

/** The homes of what a mention names. It has several when one text stands for a name in several flows. */
export function homesOf(mention: Mention, project: Project): readonly Home[] {
  const { name, role, owner, flow } = mention;
  const kind = kindOfRole(role);
  switch (kind) {
    case 'local':
      return mention.lambda ? [mention.lambda] : [];
    case 'item':
      return [owner];
    case 'param':
      return flow ? [flow] : homesOfSharedParam(mention, project);
    case 'target':
      return flow && isStepIn(flow, name) ? [flow] : ['flow'];
    case 'argument':
      return [calleeOf(owner, project) ?? owner];
    case 'queue':
    case 'topic':
      return mention.file.kind === 'test'
        ? homesOfInspected(name, project)
        : [`${kind} on ${queueAt({ ...mention, role: role as NameRole }).connector}`];
    case 'step':
      return flow ? [flow] : homesOfMocked(mention, project);
    case 'capture':
    case 'variable':
      return [homeOfVariable(name, mention, flow ?? testedFlow(owner, project), project)];
    default:
      return [kind];
  }
}

export function homeOfVariable(
  name: string,
  site: Pick<Site, 'owner' | 'field'>,
  flow: Flow | undefined,
  project: Project,
): Home {
  let { field } = site;
  for (let model: ModelNode | undefined = site.owner; model; field = model.$field, model = model.$parent) {
    if (field !== 'over' && itemNameOf(model) === name) return model;
  }
  return !flow || (project.constants.has(name) && !declarationIn(flow, name)) ? 'constant' : flow;
}

function itemNameOf(model: ModelNode): unknown {
  return 'as' in model ? model.as : undefined;
}

export function declarationIn(flow: Flow, name: string): Mention | undefined {
  return mentionsIn(flow.$file as ParsedFile)
    .declared.get(flow)
    ?.get(name);
}

function isStepIn(flow: Flow, name: string): boolean {
  const declaration = declarationIn(flow, name);
  return declaration !== undefined && kindOfRole(declaration.role) === 'step';
}

export function mentionsNamed(name: string, project: Project): Mention[] {
  return project.files.flatMap((file) => (file.text.includes(name) && mentionsIn(file).byName.get(name)) || []);
}

export function testedFlow(owner: ModelNode, project: Project): Flow | undefined {
  return project.flows.get(enclosing(owner, flowTest)?.flow ?? '');
}

/** The flow that a `call` runs. */
export function calleeOf(call: ModelNode, project: Project): Flow | undefined {
  const node = nodeOf(call, 'flow');
  return node?.kind === 'scalar' ? project.flows.get(String(node.value)) : undefined;
}

/** A test has one set of queues in place of every broker. */
function homesOfInspected(name: string, project: Project): Home[] {
  const others = mentionsNamed(name, project).filter(({ flow, role }) => flow && kindOfRole(role) === 'queue');
  return ['queue in tests', ...others.flatMap((other) => homesOf(other, project))];
}

function homesOfSharedParam({ name, node }: Mention, project: Project): Home[] {
  const isIt = (flow: Flow) => paramsOf(flow, project).some((param) => param.name === name && param.key === node);
  return [node, ...[...project.flows.values()].filter((flow) => flow.use && isIt(flow))];
}

/** A test names steps in all flows: first those that its flow calls, else those that its messages may start. */
function homesOfMocked({ name, owner }: Mention, project: Project): Home[] {
  const having = [...project.flows.values()].filter((flow) => isStepIn(flow, name));
  if (having.length < 2) return having;
  const reached = new Set([testedFlow(owner, project)]);
  const all = handOvers(project);
  for (const flow of reached) for (const { site, to } of all) if (site.flow === flow) reached.add(to);
  const near = having.filter((flow) => reached.has(flow));
  return near.length > 0 ? near : having;
}

interface HandOver {
  readonly site: Mention;
  readonly to: Flow;
}

const knownHandOvers = new WeakMap<Project, HandOver[]>();

/** Each `call`, `goto` and test that runs a flow. */
export function handOvers(project: Project): readonly HandOver[] {
  const all = knownHandOvers.get(project) ?? project.files.flatMap((file) => handOversIn(file, project));
  knownHandOvers.set(project, all);
  return all;
}

function handOversIn(file: ParsedFile, project: Project): HandOver[] {
  return mentionsIn(file).all.flatMap((site) => {
    const to = project.flows.get(site.name);
    const isUse = to && !isDeclaration(site) && ['flow', 'target'].includes(kindOfRole(site.role));
    return isUse && homesOf(site, project).includes('flow') ? [{ site, to }] : [];
  });
}
