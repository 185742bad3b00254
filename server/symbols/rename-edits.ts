import { builtInConnectors } from '../../language/flow/connector.ts';
import type { Flow } from '../../language/flow/flow.ts';
import { isWritten } from '../../language/flow/model.ts';
import { isName } from '../../language/flow/names.ts';
import { placeOfParam } from '../../language/flow/params.ts';
import { capturesOf } from '../../language/flow/triggers/http.ts';
import { defaultDeadLetter } from '../../language/flow/triggers/queue.ts';
import type { ParsedFile } from '../../language/project/parsed-file.ts';
import { paramsOf, rewritten, type Project } from '../../language/project/project.ts';
import { checkProject } from '../../language/rules/check.ts';
import { plainValue } from '../../language/source/plain-scalar.ts';
import { applyEdits, type TextEdit } from '../../language/source/span.ts';
import { EditRefused, setValue } from '../../language/source/yaml-edit.ts';
import { nodeAt, pathAt } from '../../language/source/yaml-path.ts';
import { entryOf } from '../../language/source/yaml-tree.ts';
import type { FileEdit } from '../workspace/edits.ts';
import { isDeclaration, kindOfRole, mentionAt, type Mention } from './mentions.ts';
import { distinct, tiedMentions } from './occurrences.ts';
import { handOvers, mentionsNamed } from './resolve.ts';

const isAddress = ({ role }: Mention) => ['queue', 'topic'].includes(kindOfRole(role));
const isBuiltInConnector = ({ role }: Mention, name: string) =>
  kindOfRole(role) === 'connector' && Object.hasOwn(builtInConnectors, name);

/** The mentions that a rename changes. It throws `EditRefused` if the name is not the user's to change. */
export function renamable(mention: Mention, project: Project): Mention[] {
  const { name } = mention;
  const tied = tiedMentions(mention, project);
  if (isBuiltInConnector(mention, name)) throw new EditRefused(`\`${name}\` is the connector that is used by default.`);
  if (!isAddress(mention) && !tied.some(isDeclaration))
    throw new EditRefused(`This project does not declare \`${name}\`.`);
  const hides = ({ text, document }: ParsedFile) =>
    document.givenUp.some(({ start, end }) => text.slice(start, end).includes(name));
  const broken = project.files.find(hides);
  if (broken)
    throw new EditRefused(`First correct the YAML syntax in ${decodeURIComponent(broken.path.replace(/.*\//, ''))}.`);
  return tied;
}

/** Edits that change a name and nothing that the project does. It throws `EditRefused` if there are none such. */
export function renameEdits(mention: Mention, name: string, project: Project): FileEdit[] {
  const tied = renamable(mention, project);
  if (name === mention.name) return [];
  refuseBadName(mention, name);
  const deadLetters = mentionsNamed(defaultDeadLetter(mention.name), project)
    .filter((each) => isAddress(mention) && isAddress(each))
    .map((each) => ({ ...each, end: each.start + mention.name.length }));
  const edits = [
    ...distinct([...tied, ...deadLetters]).map((each) => replacement(each, name)),
    ...distinct(tied.filter((each) => needsPinning(each, project))).flatMap(pin),
  ];
  refuseClash(tied, name, edits, project);
  return edits;
}

function refuseBadName(mention: Mention, name: string): void {
  if (plainValue(name) !== name) throw new EditRefused(`YAML would not read \`${name}\` as a name.`);
  if (isBuiltInConnector(mention, name)) throw new EditRefused(`\`${name}\` would replace the built-in connector.`);
  if (isAddress(mention)) {
    if (!/^[\p{L}\p{N}_][\p{L}\p{N}_./*#-]*$/u.test(name)) throw new EditRefused('Use letters, digits and . _ - /');
  } else if (!isName(name)) {
    throw new EditRefused('A name has letters, digits and _, and starts with no digit.');
  }
}

function replacement({ file, start, end, node, isShorthand, name: old }: Mention, name: string): FileEdit {
  // A colon and a space would end a plain scalar.
  const key = isShorthand ? `${old}:${node.style === 'plain' ? '' : ' '}` : '';
  return { file: file.path, start, end, text: key + name };
}

/** Whether the name is also the default of a field: a param's `path`, or the `subscription` of a flow's topic. */
function needsPinning(mention: Mention, project: Project): boolean {
  const { name, role, file, flow, owner, start } = mention;
  if (!isDeclaration(mention)) return false;
  if (kindOfRole(role) === 'flow') {
    const topic = project.flows.get(name)?.trigger?.topic;
    return topic !== undefined && !isWritten(topic, 'subscription');
  }
  if (kindOfRole(role) !== 'param') return false;
  const param = nodeAt(file.document.root, pathAt(file.document.root, start));
  if (entryOf(param, 'path')) return false;
  if (owner === flow && isOnlyCalled(flow, project)) return false;
  // A captured segment is renamed with its param.
  const readers =
    owner === flow || !flow ? [...project.flows.values()].flatMap((each) => placesOf(mention, each, project)) : [];
  if (!readers.includes('path')) return true;
  if (readers.every((place) => place === 'path')) return false;
  throw new EditRefused(`Some flows read \`${name}\` from their HTTP path, and others from the body.`);
}

/** Where in its request a flow reads a param, if it has that param. */
function placesOf({ node }: Mention, flow: Flow, project: Project): string[] {
  const captures = capturesOf(flow.trigger?.http?.path ?? '');
  return paramsOf(flow, project).flatMap((param) => (param.key === node ? placeOfParam(param, captures) : []));
}

/** Such a flow never reads its params from a request. */
function isOnlyCalled(flow: Flow, project: Project): boolean {
  const runners = handOvers(project).filter(({ to }) => to === flow);
  return !isWritten(flow, 'trigger') && runners.length > 0 && runners.every(({ site }) => site.owner.$field === 'call');
}

/** Writes the old name where it was the default. */
function pin({ name, role, file, start }: Mention): FileEdit[] {
  const { document, path: uri, text } = file;
  const path = pathAt(document.root, start);
  const inFile = (edits: readonly TextEdit[]) => edits.map((edit) => ({ ...edit, file: uri }));
  if (kindOfRole(role) === 'flow')
    return inFile(setValue(document, [...path, 'trigger', 'topic', 'subscription'], name));
  const param = nodeAt(document.root, path);
  const slot = entryOf(nodeAt(document.root, path.slice(0, -1)), name)?.slot;
  if (!param || !slot) return [];
  const written = text.slice(slot.start, slot.end);
  if (param.kind === 'map' && !/^[*&]/.test(written)) return inFile(setValue(document, [...path, 'path'], name));
  if (written.startsWith('&'))
    throw new EditRefused(`Other params share the settings of \`${name}\`. Give it its own.`);
  return inFile([
    {
      start: slot.start,
      end: slot.end,
      text: `{ ${param.kind === 'map' ? '<<' : 'type'}: ${written}, path: ${name} }`,
    },
  ]);
}

/** Tries the edits out, which finds every way that the new name could clash: taken, reserved, hidden or passed on. */
function refuseClash(tied: readonly Mention[], name: string, edits: readonly FileEdit[], project: Project): void {
  const byFile = Map.groupBy(edits, ({ file }) => file);
  const after = rewritten(project, ({ path, text }) => applyEdits(text, byFile.get(path) ?? []));

  const { file, end } = tied[0]!;
  const earlier = byFile.get(file.path)?.filter((edit) => edit.start < end) ?? [];
  const moved = earlier.reduce((offset, edit) => offset + edit.text.length - (edit.end - edit.start), end);
  const renamed = mentionAt(after.files[project.files.indexOf(file)]!, moved);
  if (renamed?.name !== name || tiedMentions(renamed, after).length !== tied.length) {
    throw new EditRefused(`\`${name}\` is already in use there. Choose another name.`);
  }

  const errorsOf = (each: Project) => checkProject(each).filter(({ severity }) => severity === 'error');
  const [before, now] = [errorsOf(project), errorsOf(after)];
  const fresh = now.find(({ message }) => !before.some((error) => error.message === message));
  if (fresh && now.length > before.length) throw new EditRefused(fresh.message);
}
