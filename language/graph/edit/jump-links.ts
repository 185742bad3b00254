// In a flow, a link is a `goto` or the flow of a `call`.
import { stepsOf } from '../../flow/flow.ts';
import { partsOfFlow } from '../../flow/parts.ts';
import type { ParsedFile } from '../../project/parsed-file.ts';
import type { Project } from '../../project/project.ts';
import { reachOf } from '../../rules/model/goto-target.ts';
import { insertItem } from '../../source/yaml-edit.ts';
import { childOf, nodeAt } from '../../source/yaml-path.ts';
import { writtenKind } from '../flow/step-looks.ts';
import { itemsOf, textAt } from '../flow/written.ts';
import type { Graph, GraphNode, Path } from '../graph.ts';
import { startsWith } from '../places.ts';
import { freeName } from './declared.ts';
import type { Change } from './editing.ts';
import { writeField } from './field-edits.ts';

export function jumpTargets(project: Project, file: ParsedFile, graph: Graph, from: GraphNode): GraphNode[] {
  const path = from.place?.path ?? [];
  const kind = writtenKind(nodeAt(file.document.root, path));
  const isSource = from.role === 'step' ? kind !== 'stop' : from.role === 'handler' && kind === 'goto';
  if (!isSource || from.style === 'faded') return [];
  const flow = project.flows.get(String(path[1]));
  const source = flow && partsOfFlow(flow).find(({ $node }) => $node === nodeAt(file.document.root, path));
  if (!source) return [];
  const { lists, barrier } = reachOf(source);
  const inReach = new Set(lists.flat().map(({ $node }) => $node));
  return graph.nodes.filter(({ id, role, style, place }) => {
    if (!place || style === 'faded' || id === from.id) return false;
    if (role === 'flow') return (kind === 'call' || !barrier) && !startsWith(path, place.path);
    return role === 'step' && kind !== 'call' && inReach.has(nodeAt(file.document.root, place.path)!);
  });
}

/** Points a `goto` or `call` elsewhere, or gives a step a handler that jumps. A target with no id is given one. */
export function addJump(project: Project, file: ParsedFile, from: Path, to: Path): Change {
  const { root } = file.document;
  const [source, target] = [nodeAt(root, from), nodeAt(root, to)];
  const known = to.length === 2 ? String(to[1]) : textAt(target, 'id');
  const name = known || freeStepId(project, String(to[1]), writtenKind(target) ?? 'step');
  const naming = known ? [] : writeField(file, [...to, 'id'], name);

  const kind = writtenKind(source);
  if (kind === 'goto' || kind === 'call') {
    const field = kind === 'goto' ? ['goto'] : ['call', 'flow'];
    return { file: file.path, edits: [...naming, ...writeField(file, [...from, ...field], name)], select: from };
  }
  const handlers = [...from, 'handlers'];
  const index = itemsOf(childOf(source, 'handlers')).length;
  const edits = [...naming, ...insertItem(file.document, handlers, index, { goto: name })];
  return { file: file.path, edits, select: [...handlers, index] };
}

function freeStepId(project: Project, flowName: string, kind: string): string {
  const flow = project.flows.get(flowName);
  const ids = new Set(flow && stepsOf(flow).map(({ id }) => id));
  return freeName(`${kind}Step`, (name) => ids.has(name) || project.flows.has(name));
}
