import type { Type } from '../expression/types.ts';
import type { ModelNode } from '../flow/model.ts';
import { kindOf } from '../flow/step.ts';
import type { ParsedFile } from '../project/parsed-file.ts';
import type { Project } from '../project/project.ts';
import { touches, type Span } from '../source/span.ts';
import { pathAt } from '../source/yaml-path.ts';
import { builtInVariables, type Members } from './model/built-in-variables.ts';
import { factsOf } from './model/facts.ts';
import { viewOf, type FlowView } from './model/file-view.ts';
import { Paths, type Place } from './model/paths.ts';
import { Variables, type Assignment } from './model/variables.ts';

export interface Variable {
  readonly name: string;
  readonly kind: Assignment['kind'] | 'constant' | 'built-in';
  readonly type: Type;
  readonly description: string;
  /** All of its fields with their descriptions, where they are fixed. */
  readonly members: Members | undefined;
  /** Where this file gives it a value. Empty for a constant or a built-in variable. */
  readonly assignedAt: readonly Span[];
  /** False if no way through the flow gives it a value before this place. */
  readonly isSet: boolean;
}

const descriptions = {
  param: 'A param.',
  capture: 'Captured from the HTTP path.',
  variable: 'A variable.',
  item: 'The item that `split` is working on.',
  index: 'The number of the item, counted from 0.',
};

/** The variables that an expression at an offset could name: the flow's own, then constants, then the built-in ones. */
export function variablesAt(project: Project, file: ParsedFile, offset: number): Variable[] {
  const ask = factsOf(project).asker();
  const site = file.expressions.find(({ node }) => touches(node, offset));
  const view = site?.atLoad ? undefined : flowAround(file, offset);
  const isAtLoad = site?.atLoad ?? (!view && pathAt(file.document.root, offset)[0] !== 'paramSets');
  const everywhere = { members: undefined, assignedAt: [], isSet: true };
  const constants = ask('names', 'constant').map((name): Variable => ({
    ...everywhere,
    name,
    kind: 'constant',
    type: ask('constant', name)!,
    description: 'A constant.',
  }));
  const builtIns = [...builtInVariables]
    .filter(([name]) => !isAtLoad || name === 'env')
    .map(([name, builtIn]): Variable => ({ ...everywhere, name, kind: 'built-in', ...builtIn }));
  if (!view) return [...constants, ...builtIns];

  const variables = new Variables(view, ask);
  const paths = new Paths(view, variables, ask);
  const place = site ? { owner: site.owner, field: site.field, offset } : placeAt(view, offset);
  const own = Array.from(variables.assignments, ([name, assignments]): Variable => {
    const { kind = 'variable', step } = assignments[0] ?? {};
    return {
      name,
      kind,
      type: variables.typeOf(name)!,
      description:
        kind === 'step'
          ? (step?.description ?? `The result of the \`${(step && kindOf(step)) ?? name}\` step.`)
          : descriptions[kind],
      members: variables.membersOf(name),
      assignedAt: assignments.map(({ at }) => at),
      isSet: assignments.length === 0 || paths.maySet(name, place),
    };
  });
  const isSet = (name: string) => (name !== 'last' && name !== 'error') || paths.maySet(name, place);
  return [...own, ...constants, ...builtIns.map((each) => ({ ...each, isSet: isSet(each.name) }))];
}

/** A value that is being typed may stand just past the end of its flow. */
function flowAround(file: ParsedFile, offset: number): FlowView | undefined {
  const view = viewOf(file).flows.findLast(({ span }) => span.start <= offset);
  return view && !/\n {0,2}[^\s#]/.test(file.text.slice(view.span.end, offset)) ? view : undefined;
}

function placeAt({ flow, steps, handlerLists }: FlowView, offset: number): Place {
  const models: ModelNode[] = [...steps, ...handlerLists.flat()];
  const around = models.filter(({ $node }) => touches($node, offset - 1));
  const owner = around.sort((a, b) => b.$node.start - a.$node.start)[0] ?? flow;
  const field = owner.$node.kind === 'map' ? owner.$node.written.findLast(({ key }) => key.start <= offset)?.name : '';
  return { owner, field: owner === flow && field === 'steps' ? 'response' : (field ?? ''), offset };
}
