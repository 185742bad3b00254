import { placesOf } from '../../language/enactor/project-estate.ts';
import { builtInConnectors, type Connector } from '../../language/flow/connector.ts';
import { childrenOf, type Expression } from '../../language/expression/syntax.ts';
import type { ModelNode } from '../../language/flow/model.ts';
import { createProject, type Project } from '../../language/project/project.ts';

// What a project needs at run time, which decides what a build holds.

/** Those of the chosen environment, or with none chosen, of every environment that `--env` could pick later. */
export function connectorsInUse(project: Project): Connector[] {
  const named = shipped(project).flatMap(({ names }) =>
    names.filter(
      ({ role, field, owner }) =>
        'uses' in role && role.uses === 'connector' && field !== 'connectors' && !isExcluded(owner),
    ),
  );
  const names = new Set([...Object.keys(builtInConnectors), ...named.map(({ name }) => name), ...placesOf(project)]);
  const others = project.environment === undefined ? [...project.environments.keys()] : [];
  const variants = [project, ...others.map((name) => createProject(project.folder, project.files, name))];
  return variants.flatMap(({ connectors }) => [...names].flatMap((name) => connectors.get(name) ?? []));
}

/** The default of each queue holder, by name. */
export function holdersOf(project: Project): Map<string, string> {
  const owners = shipped(project).flatMap(({ names }) => names.map(({ owner }) => owner));
  const holders = owners.filter((owner) => owner.$field === 'holder' && !isExcluded(owner));
  return new Map(
    (holders as (ModelNode & { name: string; default: string })[]).map((holder) => [holder.name, holder.default]),
  );
}

export function environmentVariablesOf(project: Project): string[] {
  const expressions = shipped(project).flatMap((file) => file.expressions.flatMap((site) => site.expressions));
  return [...new Set(expressions.flatMap(variablesRead))].toSorted();
}

export function shipped(project: Project): Project['files'] {
  return project.files.filter(({ kind }) => kind !== 'test');
}

function variablesRead(expression: Expression): string[] {
  if (expression.kind === 'member' && expression.object.kind === 'variable' && expression.object.name === 'env') {
    return expression.property.kind === 'literal' ? [String(expression.property.value)] : [];
  }
  return childrenOf(expression).flatMap(variablesRead);
}

function isExcluded(model: ModelNode | undefined): boolean {
  return model !== undefined && (('exclude' in model && model.exclude === true) || isExcluded(model.$parent));
}
