import { oneWayAuth } from '../../language/flow/auth.ts';
import { connectorTypes } from '../../language/flow/connector.ts';
import { flow as flowShape, stepsOf, type Flow } from '../../language/flow/flow.ts';
import { enclosing, nameOf, type ModelNode } from '../../language/flow/model.ts';
import type { NameRole } from '../../language/flow/shape.ts';
import { kindOf, type Step } from '../../language/flow/step.ts';
import { paramsOf, type Project } from '../../language/project/project.ts';
import { reachOf } from '../../language/rules/model/goto-target.ts';
import { queueAt } from '../../language/rules/model/queues.ts';
import { touches } from '../../language/source/span.ts';
import { escaped, triggerLabel } from '../symbols/describe.ts';
import { calleeOf, testedFlow } from '../symbols/resolve.ts';
import type { Question, Suggestion } from './suggestion.ts';

/** The names that a field of this role can use. */
export function nameSuggestions(role: NameRole, owner: ModelNode | undefined, question: Question): Suggestion[] {
  if ('declares' in role) return [];
  const { project } = question;
  switch (role.uses) {
    case 'connector':
      return [...project.connectors]
        .filter(([, { type }]) => !role.category || connectorTypes[type].category === role.category)
        .map(([label, { type, $shape }]) => ({
          label,
          kind: 'connector',
          detail: type,
          documentation: $shape.description,
        }));
    case 'auth':
      return [...project.auth]
        .filter(([, { type }]) => (oneWayAuth[type] ?? role.direction) === role.direction)
        .map(([label, { type }]) => ({ label, kind: 'auth', detail: type }));
    case 'paramSet':
      return [...project.paramSets].map(([label, params]) => ({
        label,
        kind: 'paramSet',
        detail: params.map(({ name }) => name).join(', '),
      }));
    case 'constant':
      return [...project.constants.keys()].map((label) => ({ label, kind: 'constant' }));
    case 'flow':
      return flows(project, owner);
    case 'target':
      return owner ? targets(owner, project) : [];
    case 'step': {
      const tested = owner && testedFlow(owner, project);
      return steps([...(tested ? [tested] : []), ...project.flows.values()].flatMap(stepsOf));
    }
    case 'argument': {
      const callee = owner && calleeOf(owner, project);
      return (callee ? paramsOf(callee, project) : []).map(({ name, value }) => ({
        label: name,
        kind: 'param',
        detail: value.type,
      }));
    }
    case 'queue':
    case 'topic':
      return addresses(role, question);
  }
}

function flows(project: Project, owner: ModelNode | undefined): Suggestion[] {
  const own = enclosing(owner, flowShape);
  const isOffered = (flow: Flow) => !flow.exclude && (!own || nameOf(flow) !== nameOf(own));
  return [...project.flows.values()].filter(isOffered).map((flow) => ({
    label: nameOf(flow),
    kind: 'flow',
    detail: triggerLabel(flow.trigger),
    documentation: escaped(flow.description ?? ''),
  }));
}

function targets(owner: ModelNode, project: Project): Suggestion[] {
  const { lists, barrier } = reachOf(owner);
  // A flow's own handler that has no target yet is not in the model, which leaves the flow as the owner.
  const own = lists.length === 0 && !barrier ? (enclosing(owner, flowShape)?.steps ?? []) : lists.flat();
  return [...steps(own), ...(barrier ? [] : flows(project, owner))];
}

function steps(all: readonly Step[]): Suggestion[] {
  return all.flatMap((step) =>
    step.id === undefined || step.exclude
      ? []
      : { label: step.id, kind: 'step', detail: kindOf(step), documentation: escaped(step.description ?? '') },
  );
}

/** The other end's names come first: a publish most likely wants a queue that is consumed. */
function addresses({ uses, to }: Extract<NameRole, { to: string }>, { project, file, offset }: Question): Suggestion[] {
  const found = project.files.flatMap(({ names, path }) =>
    names.flatMap((site) => {
      const { role, node, owner } = site;
      const isHere = path === file.path && touches(node, offset);
      if (!('to' in role) || role.uses !== uses || isHere || (to === 'send' && /[*#]/.test(site.name))) return [];
      const flow = enclosing(owner, flowShape);
      const detail = flow && `${role.to === 'receive' ? 'consumed by' : 'sent to by'} ${nameOf(flow)}`;
      return [{ label: queueAt(site).queue, kind: uses, detail, isSameEnd: role.to === to }];
    }),
  );
  return found.sort((a, b) => Number(a.isSameEnd) - Number(b.isSameEnd));
}
