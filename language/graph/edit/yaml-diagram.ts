import type { ParsedFile } from '../../project/parsed-file.ts';
import type { Project } from '../../project/project.ts';
import { EditRefused, insertItem, moveItem, removeAt, setValue } from '../../source/yaml-edit.ts';
import { nodeAt } from '../../source/yaml-path.ts';
import { flowView } from '../flow/flow-view.ts';
import { itemsOf, textAt } from '../flow/written.ts';
import type { Graph, GraphNode, Path } from '../graph.ts';
import { startsWith } from '../places.ts';
import { projectView } from '../project-view.ts';
import { freeName } from './declared.ts';
import type { Action, Change, Diagram, End, Target, ViewOptions } from './editing.ts';
import { growField, renameField, setField, writeField } from './field-edits.ts';
import { formAt } from './form.ts';
import { addJump, jumpTargets } from './jump-links.ts';
import { adoptSample } from './mapping.ts';
import { connectorOffers, flowOffers, offersFor, type Offer } from './palette.ts';
import { additionFor, projectTargets } from './project-links.ts';

/** The flows of a file, or the whole project that it is in. */
export class YamlDiagram implements Diagram {
  readonly #project: Project;
  readonly #file: ParsedFile;
  readonly #isProject: boolean;

  constructor(project: Project, file: ParsedFile, view: 'flow' | 'project') {
    this.#project = project;
    this.#file = file;
    this.#isProject = view === 'project';
  }

  graph({ collapsed }: ViewOptions): Graph | Promise<Graph> {
    return this.#isProject ? projectView(this.#project, collapsed) : flowView(this.#file, { collapsed });
  }

  palette(list?: Path) {
    return this.#offers(list).map(({ value: _value, ...item }) => item);
  }

  form({ file, path }: Target) {
    return formAt(this.#fileAt(file), path);
  }

  linkTargets(graph: Graph, from: End): End[] {
    return this.#targets(graph, from).map(({ id }) => ({ node: id }));
  }

  edit(graph: Graph, action: Action): Change {
    if (action.kind === 'create') return this.#create(offerNamed(this.#offers(), action.item));
    if (action.kind === 'link') return this.#link(graph, action.from, action.to);
    const file = this.#fileAt(action.file);
    return { file: file.path, ...editOf(file, action) };
  }

  #offers(list?: Path): Offer[] {
    if (this.#isProject && !list) return [...flowOffers(), ...connectorOffers()];
    return list ? offersFor(list) : [...offersFor([]), ...flowOffers()];
  }

  #targets(graph: Graph, from: End): GraphNode[] {
    const source = graph.nodes.find(({ id }) => id === from.node);
    if (!source) return [];
    return this.#isProject
      ? projectTargets(this.#project, graph, source)
      : jumpTargets(this.#project, this.#file, graph, source);
  }

  #create({ name: offer, value }: Offer): Change {
    const [section, kind] = offer.split(' ') as ['flows' | 'connectors', string];
    const wanted = section === 'flows' ? 'flow' : 'project';
    const file = [this.#file, ...this.#project.files].find((each) => each.kind === wanted) ?? this.#file;
    if (file.kind !== 'flow' && wanted === 'flow') throw new EditRefused('Add a `.flow.yaml` file to hold the flow.');
    const name = freeName(
      section === 'flows' ? 'newFlow' : kind.replace(/\W/g, '_'),
      (each) => this.#project[section].has(each) || Boolean(nodeAt(file.document.root, [section, each])),
    );
    const path = [section, name];
    // Two flows cannot share a route.
    const own = offer === 'flows http' ? { trigger: { http: { method: 'POST', path: `/${name}` } } } : value;
    return { file: file.path, edits: setValue(file.document, path, own), select: path };
  }

  #link(graph: Graph, from: End, to: End): Change {
    const source = graph.nodes.find(({ id }) => id === from.node);
    const target = this.#targets(graph, from).find(({ id }) => id === to.node);
    if (!source || !target) throw new EditRefused('Those two cannot be linked.');
    if (!this.#isProject) return addJump(this.#project, this.#file, source.place!.path, target.place!.path);
    const addition = additionFor(this.#project, source, target)!;
    const { file: name, path } = ('step' in addition ? source : target).place!;
    const file = this.#fileAt(name);
    if ('trigger' in addition) return { file: name, edits: writeField(file, [...path, 'trigger'], addition.trigger) };
    const list = [...path, 'steps'];
    const index = itemsOf(nodeAt(file.document.root, list)).length;
    return { file: name, edits: insertInto(file, list, index, addition.step), select: [...list, index] };
  }

  #fileAt(path: string): ParsedFile {
    const file = this.#project.files.find((each) => each.path === path);
    if (!file) throw new EditRefused('That file is no longer in the project.');
    return file;
  }
}

function editOf(file: ParsedFile, action: Extract<Action, Target>): Omit<Change, 'file'> {
  const { path } = action;
  switch (action.kind) {
    case 'insert': {
      const index = beforeOtherwise(file, path, action.index);
      return {
        edits: insertInto(file, path, index, offerNamed(offersFor(path), action.item).value),
        select: [...path, index],
      };
    }
    case 'move':
      return {
        edits: moveItem(file.document, path, action.list, action.index),
        select: afterMove(path, [...action.list, action.index]),
      };
    case 'remove':
      return { edits: removeAt(file.document, path) };
    case 'set':
      return { edits: setField(file, path, action.text) };
    case 'rename':
      return { edits: renameField(file, path, action.name) };
    case 'grow':
      return { edits: growField(file, path) };
    case 'adopt':
      return { edits: adoptSample(file, path, action.sample) };
    case 'position':
      throw new EditRefused('A flow is laid out by its order, and has no positions.');
  }
}

/** A list that is not there yet goes where its declaration has it, so `steps` comes before `response`. */
function insertInto(file: ParsedFile, list: Path, index: number, value: Offer['value']) {
  return nodeAt(file.document.root, list)
    ? insertItem(file.document, list, index, value)
    : writeField(file, list, [value]);
}

/** The choice with no condition must stay last. */
function beforeOtherwise(file: ParsedFile, list: Path, index: number): number {
  const previous = list.at(-1) === 'choose' && nodeAt(file.document.root, [...list, index - 1]);
  return previous && !textAt(previous, 'when') ? index - 1 : index;
}

/** Taking an item out moves up all that came after it in its list. */
function afterMove(from: Path, to: Path): Path {
  const depth = from.length - 1;
  const shifts = startsWith(to, from.slice(0, depth)) && Number(to[depth]) > Number(from[depth]);
  return shifts ? to.with(depth, Number(to[depth]) - 1) : to;
}

function offerNamed(offers: readonly Offer[], name: string): Offer {
  const offer = offers.find((each) => each.name === name);
  if (!offer) throw new EditRefused('That cannot go there.');
  return offer;
}
