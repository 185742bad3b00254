import { fieldOf, fieldsOf, type Diagram as DiagramFile, type Item } from '../../enactor/diagram.ts';
import {
  addConnection,
  addField,
  addItem,
  changeField,
  moveItem,
  removeField,
  removeItem,
  setField,
} from '../../enactor/edit.ts';
import type { Estate } from '../../enactor/estate.ts';
import { itemKinds, type ItemKind } from '../../enactor/items.ts';
import { isServiceProvider, linkKindBetween, portsOf } from '../../enactor/links.ts';
import { readDiagram } from '../../enactor/read.ts';
import { applyEdits, type TextEdit } from '../../source/span.ts';
import { EditRefused } from '../../source/yaml-edit.ts';
import { freeName } from '../edit/declared.ts';
import type { Action, Change, Diagram, End, PaletteItem, Target, ViewOptions } from '../edit/editing.ts';
import { overlaps, sizes } from '../geometry.ts';
import type { Graph, Point } from '../graph.ts';
import { itemForm, suggestionsFor } from './enactor-form.ts';
import { enactorView, nodeWidth } from './enactor-view.ts';
import { itemLooks, nodeIdOf } from './nodes.ts';

const offered: readonly ItemKind[] = ['application', 'queue', 'connector', 'service', 'provider'];

/** A process connection diagram with its extensions. What is added goes into the file that is open. */
export class EnactorDiagram implements Diagram {
  readonly #estate: Estate;
  readonly #file: DiagramFile;

  constructor(estate: Estate, file: DiagramFile) {
    this.#estate = estate;
    this.#file = file;
  }

  graph(options: ViewOptions): Promise<Graph> {
    return enactorView(this.#estate, options);
  }

  palette(): PaletteItem[] {
    return offered.map((name) => {
      const [{ icon, tone }, { title, description }] = [itemLooks[name], itemKinds[name]];
      return { name, icon, tone, title, description, group: 'Items' };
    });
  }

  form(target: Target) {
    return itemForm(this.#estate, this.#itemAt(target), target.path);
  }

  linkTargets(graph: Graph, from: End): End[] {
    const items = new Map(this.#estate.items.map((item) => [nodeIdOf(item), item]));
    const source = items.get(from.node);
    if (!source?.id) return [];
    const present = this.#estate.linksAt(source).filter((link) => link.from === source);
    return graph.nodes.flatMap(({ id: node }) => {
      const target = items.get(node)!;
      if (!target.id || !linkKindBetween(source, target)) return [];
      const ports = target.kind === 'application' ? portsOf(target, 'input') : [undefined];
      const isNew = (port?: string) => !present.some((link) => link.to === target && link.port === (port ?? from.port));
      return ports.filter(isNew).map((port) => ({ node, port }));
    });
  }

  edit(graph: Graph, action: Action): Change {
    if (action.kind === 'create') return this.#create(graph, action.item as ItemKind, action.at);
    if (action.kind === 'link') return this.#link(graph, action.from, action.to);
    const item = this.#itemAt(action);
    const [, tag, rank] = action.path as [number, string?, number?];
    const change = (edits: Change['edits']) => ({ file: item.file.path, edits });
    if (action.kind === 'position') return change(moveItem(item, action.to));
    if (action.kind === 'remove' && tag === undefined) return change(this.#removal(item));
    if (tag === undefined) throw new EditRefused('That cannot be done in a connection diagram.');
    if (action.kind === 'grow') return change([addField(item, tag, this.#example(item, tag))]);
    return {
      ...change(this.#setField(item, tag, rank, action.kind === 'set' ? action.text.trim() : '')),
      select: action.path.slice(0, 1),
    };
  }

  #setField(item: Item, tag: string, rank: number | undefined, text: string): Change['edits'] {
    const fields = fieldsOf(item, tag);
    const isList = itemKinds[item.kind].fields[tag]?.many;
    if (isList && text === '')
      return (rank === undefined ? fields : fields.slice(rank, rank + 1)).map((field) => removeField(item, field));
    const field = fields[rank ?? 0];
    return field && isList ? [changeField(field, text)] : setField(item, tag, text);
  }

  /** Its connections go with it. */
  #removal(item: Item): Change['edits'] {
    const isEnd = (end: Item | undefined) => end?.element === item.element;
    const attached = this.#estate.links.filter((link) => !link.inbound && (isEnd(link.from) || isEnd(link.to)));
    // Taking away what an extension says of an item leaves the item of the base, and so its connections.
    const isRepeated = this.#estate.diagrams.some(({ items }) =>
      items.some((other) => other !== item && nodeIdOf(other) === nodeIdOf(item)),
    );
    return [item, ...(isRepeated ? [] : attached.map((link) => link.item))].map((each) => ({
      ...removeItem(each),
      file: each.file.path,
    }));
  }

  #example(item: Item, tag: string): string {
    const isTaken = (name: string) => fieldsOf(item, tag).some(({ value }) => value === name);
    const known = suggestionsFor(this.#estate, item, tag, itemKinds[item.kind].fields[tag]!);
    return known.find((name) => !isTaken(name)) ?? freeName(tag, isTaken);
  }

  #create(graph: Graph, kind: ItemKind, at: Point = { x: 140, y: 70 }): Change {
    const { title, idField } = itemKinds[kind];
    const id = freeName(`New${title.replace(/ ./, (start) => start[1]!.toUpperCase())}`, (name) =>
      this.#estate.items.some((item) => item.id === name),
    );
    const own = { application: { input: 'In', output: 'Out' }, queue: { queueName: id } }[kind as string];
    const box = {
      x: Math.round(at.x - nodeWidth / 2),
      y: Math.round(at.y - sizes.card.height / 2),
      width: nodeWidth,
      height: 80,
    };
    while (graph.nodes.some((node) => overlaps(node, box))) box.y += 40;
    return this.#added(
      addItem(this.#file, kind, { [idField]: id, ...own }, { position: kind === 'provider' ? undefined : box }),
    );
  }

  #link(graph: Graph, from: End, to: End): Change {
    if (!this.linkTargets(graph, from).some(({ node, port }) => node === to.node && port === to.port)) {
      throw new EditRefused('Those two cannot be linked.');
    }
    const [source, target] = [from, to].map(({ node }) =>
      this.#estate.items.find((item) => nodeIdOf(item) === node),
    ) as [Item, Item];
    const values = { fromOutputId: from.port, toInputId: to.port, providerId: this.#likelyProvider(source, target) };
    return this.#added(addConnection(this.#file, source, target, values));
  }

  /** The first that the queue allows, or else the one that its other connections use. */
  #likelyProvider(...ends: Item[]): string | undefined {
    const end = ends.find(({ kind }) => kind !== 'application' && kind !== 'connector')!;
    if (isServiceProvider(end)) return end.id;
    return fieldOf(end, 'provider')?.value ?? this.#estate.linksAt(end).find(({ provider }) => provider)?.provider?.id;
  }

  #added(edit: TextEdit): Change {
    const { path, text } = this.#file;
    const rank = readDiagram({ path, text: applyEdits(text, [edit]) }).items.findIndex(
      ({ element }) => element.start >= edit.start,
    );
    return { file: path, edits: [edit], select: [rank] };
  }

  #itemAt({ file, path }: Target): Item {
    const item = this.#estate.diagrams.find((diagram) => diagram.path === file)?.items[Number(path[0])];
    if (!item) throw new EditRefused('That item is no longer there.');
    return item;
  }
}
