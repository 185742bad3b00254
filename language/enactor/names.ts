import { nodeOf, type Entry, type ModelNode } from '../flow/model.ts';
import type { Project } from '../project/project.ts';
import { spanInScalar } from '../source/scalar-offsets.ts';
import { touches, type Span, type TextEdit } from '../source/span.ts';
import { EditRefused } from '../source/yaml-edit.ts';
import type { YamlNode } from '../source/yaml-tree.ts';
import { applicationOf, farEndOf, linksOfPort, outputNamed, outputUsesOf, queueVariablesOf } from './bindings.ts';
import { fieldOf, idField, type Field, type Item } from './diagram.ts';
import { idSpaces, type Estate, type IdSpace } from './estate.ts';
import { propertyNamed } from './evaluate.ts';
import { expressionsIn, parseTemplate } from './expression.ts';
import type { Link } from './links.ts';
import { enactorFilesOf } from './project-estate.ts';
import { templatesOf } from './read.ts';
import { atField, type Place } from './rules/rule.ts';

/** A name where it is declared or used, in a diagram, an enactor.xml or a project's YAML. */
export interface Mention extends Place {
  readonly kind: IdSpace | 'input' | 'output' | 'variable' | 'property' | 'account';
  /** The id of the application that has the port, or of the queue that has the variable. */
  readonly owner: string;
  readonly name: string;
  readonly isDeclaration: boolean;
}

type Named = Pick<Mention, 'kind' | 'owner' | 'name'>;

const known = new WeakMap<Project, readonly Mention[]>();

function mentionsOf(project: Project): readonly Mention[] {
  const { estate } = project;
  if (estate && !known.has(project))
    known.set(project, [...inDiagrams(estate), ...inLinks(estate), ...inYaml(project, estate)]);
  return known.get(project) ?? [];
}

export function mentionAt(project: Project, path: string, offset: number): Mention | undefined {
  return mentionsOf(project).find((mention) => touches(mention, offset) && mention.file.path === path);
}

export function referencesTo(project: Project, { kind, owner, name }: Named): Mention[] {
  return mentionsOf(project).filter((each) => each.name === name && each.kind === kind && each.owner === owner);
}

/** Renames an item, a port, a variable or a property in every file. Throws an `EditRefused` if it cannot. */
export function renameEdits(project: Project, named: Named, name: string): (TextEdit & { file: string })[] {
  const broken = [...enactorFilesOf(project), ...project.files].find(({ document }) =>
    document.problems.some(({ code }) => code.endsWith('-syntax')),
  );
  if (broken)
    throw new EditRefused(
      `Repair the syntax of ${decodeURIComponent(broken.path.replace(/.*[\\/]/, ''))} first, since it may use this name.`,
    );
  // Such a name needs no escape in XML, in YAML or in an expression.
  const [pattern, others] =
    named.kind === 'variable' ? [/^[\p{L}_][\p{L}\d_]*$/u, '`_`'] : [/^[\p{L}_][\p{L}\d_./-]*$/u, '`_ . / -`'];
  if (!pattern.test(name))
    throw new EditRefused(`A name starts with a letter, and has only letters, digits and ${others}.`);
  if (name !== named.name && referencesTo(project, { ...named, name }).some(({ isDeclaration }) => isDeclaration)) {
    throw new EditRefused(`There is already a \`${name}\`.`);
  }
  // An alias in YAML makes one place come up more than once.
  const places = new Map(referencesTo(project, named).map((each) => [`${each.start} ${each.file.path}`, each]));
  return Array.from(places.values(), ({ file, start, end }) => ({ file: file.path, start, end, text: name }));
}

function* mention(
  field: Field | undefined,
  kind: Mention['kind'] | undefined,
  owner = '',
  isDeclaration = false,
): Generator<Mention> {
  if (field && kind) yield { ...atField(field), kind, owner, name: field.value, isDeclaration };
}

function* inDiagrams({ diagrams, properties }: Estate): Generator<Mention> {
  for (const { name } of properties?.properties.values() ?? []) yield* mention(name, 'property', '', true);
  for (const item of diagrams.flatMap(({ items }) => items)) {
    yield* mention(idField(item), idSpaces[item.kind], '', true);
    for (const field of item.fields) {
      const { tag } = field;
      if (tag === 'input' || tag === 'output' || tag === 'variable') yield* mention(field, tag, item.id, true);
      else if (tag === 'provider' || tag === 'providerId') yield* mention(field, 'PROVIDER');
      else if (tag === 'accountCredentialsId') yield* mention(field, 'account');
    }
    for (const field of templatesOf(item)) yield* inTemplate(item, field);
  }
}

function* inTemplate(item: Item, field: Field): Generator<Mention> {
  for (const expression of expressionsIn(parseTemplate(field.value))) {
    const property = propertyNamed(expression);
    if (property)
      yield { ...atField(field, property.at), kind: 'property', owner: '', name: property.name, isDeclaration: false };
    else if (expression.form === 'variable' && field.tag === 'queueName') {
      yield {
        ...atField(field, expression),
        kind: 'variable',
        owner: item.id,
        name: expression.name,
        isDeclaration: false,
      };
    }
  }
}

function* inLinks({ links }: Estate): Generator<Mention> {
  for (const { item, from, to, inbound } of links) {
    const start = inbound ?? fieldOf(item, 'fromId');
    if (from && start?.value === from.id) yield* mention(start, idSpaces[from.kind]);
    yield* mention(fieldOf(item, 'toId'), to && idSpaces[to.kind]);
    yield* mention(fieldOf(item, 'fromOutputId'), 'output', from?.id);
    yield* mention(fieldOf(item, 'toInputId'), 'input', to?.id);
  }
}

function* scalar(
  { $file: file }: ModelNode,
  node: YamlNode | undefined,
  named: Named,
  offset = 0,
  isDeclaration = false,
): Generator<Mention> {
  const inner: Span = { start: offset, end: offset + named.name.length };
  if (node?.kind === 'scalar') yield { file, ...spanInScalar(file.text, node, inner), ...named, isDeclaration };
}

function* inYaml({ settings, flows }: Project, estate: Estate): Generator<Mention> {
  const block = settings?.enactor;
  for (const { name, key } of block?.providers ?? []) {
    yield* scalar(block!, key, { kind: estate.byId.PROVIDER.has(name) ? 'PROVIDER' : 'SERVICE', owner: '', name });
  }
  for (const { name, key } of block?.credentials ?? [])
    yield* scalar(block!, key, { kind: 'account', owner: '', name }, 0, true);
  for (const flow of flows.values()) {
    const input = flow.trigger?.input;
    if (input) {
      const { application: owner, name } = input;
      const links = linksOfPort(estate, applicationOf(estate, owner), 'input', name);
      const isInbound = links.some(({ inbound, from }) => inbound && from?.id === name);
      yield* scalar(input, nodeOf(input, 'application'), { kind: 'PROCESS', owner: '', name: owner });
      yield* scalar(
        input,
        nodeOf(input, 'name'),
        isInbound ? { kind: 'QUEUE', owner: '', name } : { kind: 'input', owner, name },
      );
      yield* inVariables(input, links);
    }
    for (const use of outputUsesOf(flow)) {
      const { application, applicationId, name } = outputNamed(estate, use.output!, flow);
      const node = nodeOf(use, 'output');
      if (applicationId !== undefined) yield* scalar(use, node, { kind: 'PROCESS', owner: '', name: applicationId });
      yield* scalar(
        use,
        node,
        { kind: 'output', owner: application?.id ?? '', name },
        use.output!.length - name.length,
      );
      yield* inVariables(use, linksOfPort(estate, application, 'output', name));
    }
  }
}

function* inVariables(
  model: ModelNode & { variables?: readonly Entry<unknown>[] },
  links: readonly Link[],
): Generator<Mention> {
  for (const { name, key } of model.variables ?? []) {
    for (const link of links.filter((each) => queueVariablesOf(each).includes(name))) {
      yield* scalar(model, key, { kind: 'variable', owner: farEndOf(link).id, name });
    }
  }
}
