import type { Value } from '../values/value.ts';
import { parseYaml } from './parse-yaml.ts';
import { quoted } from './plain-scalar.ts';
import { applyEdits, type TextEdit } from './span.ts';
import { Layout, type Collection } from './yaml-layout.ts';
import { nodeAt, pathTo, type YamlPath } from './yaml-path.ts';
import { trimmedEnd } from './yaml-scan.ts';
import {
  insertMember,
  removeMember,
  replaceValue,
  replaceWithBlock,
  type NewMember,
  type Place,
} from './yaml-splice.ts';
import { entryOf, type YamlDocument } from './yaml-tree.ts';
import { valueOf } from './yaml-value.ts';
import { entryLines, itemLines, keyText, write, type Written } from './yaml-write.ts';

/** An edit that cannot be made. Its message is for the user. */
export class EditRefused extends Error {}

/** Sets a value, and adds the keys that lead to it. A new key goes last, or above the first of `before` that is there. */
export function setValue(
  document: YamlDocument,
  path: YamlPath,
  value: Value,
  before: readonly string[] = [],
): TextEdit[] {
  const editor = new Editor(document);
  return editor.checked(editor.set(path, editor.writeLike(path, value), before));
}

export function renameKey(document: YamlDocument, path: YamlPath, name: string): TextEdit[] {
  const parent = nodeAt(document.root, path.slice(0, -1));
  const entry = entryOf(parent, String(path.at(-1)));
  if (!entry) throw missing(path);
  if (name === entry.name) return [];
  if (entryOf(parent, name)) throw new EditRefused(`There is already a \`${name}\` here.`);
  const text = entry.key.style === 'plain' ? keyText(name, parent?.style === 'flow') : quoted(name);
  return [{ start: entry.key.start, end: entry.key.end, text }];
}

/** Removes a key or a list item, with its comments. */
export function removeAt(document: YamlDocument, path: YamlPath): TextEdit[] {
  const editor = new Editor(document);
  return editor.checked(editor.remove(path));
}

/** Inserts before the item at `index`, or last. A list that is not there is added. */
export function insertItem(document: YamlDocument, list: YamlPath, index: number, value: Value): TextEdit[] {
  const editor = new Editor(document);
  const written = write(value, editor.layout.indentation);
  return editor.checked(editor.insert(list, index, { flow: written.flow, lines: itemLines(written) }));
}

/** Moves an item with its comments, to stand before the item that is now at `index` of `list`, or last. */
export function moveItem(document: YamlDocument, item: YamlPath, list: YamlPath, index: number): TextEdit[] {
  const editor = new Editor(document);
  const from = item.at(-1);
  const place = editor.placeOf(item);
  if (typeof from !== 'number' || place?.parent.kind !== 'list') throw missing(item);
  if (item.every((step, depth) => step === list[depth])) throw new EditRefused('An item cannot move into itself.');
  const to = Math.min(index, place.parent.items.length);
  if (nodeAt(document.root, list) === place.parent && (to === from || to === from + 1)) return [];
  const moved = editor.lift(place);
  return editor.checked([
    ...editor.remove(item),
    ...(editor.unfold(list, index, moved) ?? editor.insert(list, index, moved)),
  ]);
}

function missing(path: YamlPath): EditRefused {
  return new EditRefused(`The file has no \`${path.join('.')}\`.`);
}

/** A path that leads through an alias edits the anchor's value, which is where the text is. */
class Editor {
  readonly layout: Layout;
  readonly #document: YamlDocument;

  constructor(document: YamlDocument) {
    if (!document.root && document.givenUp.length > 0) throw new EditRefused('Correct the YAML syntax first.');
    this.#document = document;
    this.layout = new Layout(document);
  }

  /** Refuses edits that would break the file, as by parting an alias from its anchor. */
  checked(edits: TextEdit[]): TextEdit[] {
    const errorsOf = ({ problems }: YamlDocument) => problems.filter(({ code }) => code === 'yaml-syntax');
    const errors = errorsOf(parseYaml(applyEdits(this.#document.text, edits)));
    if (errors.length <= errorsOf(this.#document).length) return edits;
    throw new EditRefused(`That would break the file. ${errors.at(-1)!.message}`);
  }

  placeOf(path: YamlPath): (Place & { index: number }) | undefined {
    const parent = path.length > 0 ? this.#at(path.slice(0, -1)) : undefined;
    if (!parent || parent.kind === 'scalar') return undefined;
    const step = path.at(-1);
    const index = parent.kind === 'map' ? parent.written.findIndex(({ name }) => name === step) : Number(step);
    const member = this.layout.membersOf(parent)[index];
    return member && { parent, member, index };
  }

  /** Text keeps the quotes that the value it replaces had. */
  writeLike(path: YamlPath, value: Value): Written {
    const written = write(value, this.layout.indentation);
    const style = this.#at(path)?.style;
    if (typeof value !== 'string' || written.body.length > 0 || (style !== 'single' && style !== 'double'))
      return written;
    const head = quoted(value, style);
    return { head, body: [], flow: () => head };
  }

  set(path: YamlPath, written: Written, before: readonly string[] = []): TextEdit[] {
    const step = path.at(-1);
    if (step === undefined) return this.#setRoot(written);
    const place = this.placeOf(path);
    if (place) return replaceValue(this.layout, place, written);
    const parentPath = path.slice(0, -1);
    if (typeof step === 'number')
      return this.insert(parentPath, step, { flow: written.flow, lines: itemLines(written) });

    const parent = this.#at(parentPath);
    const added = {
      flow: () => `${keyText(step, true)}: ${written.flow()}`,
      lines: entryLines(step, written, this.layout.indentation),
    };
    if (parent?.kind === 'list') throw missing(path);
    if (parent?.kind !== 'map' || (parent.written.length === 0 && written.body.length > 0)) {
      return this.set(parentPath, { flow: () => `{ ${added.flow()} }`, body: added.lines }, before);
    }
    const index = parent.written.findIndex(({ name }) => before.includes(name));
    const edits = insertMember(this.layout, parent, index < 0 ? parent.written.length : index, added);
    if (parent.style === 'block' || this.layout.text[parent.start] === '{') return edits;
    return [
      { start: parent.start, end: parent.start, text: '{ ' },
      ...edits,
      { start: parent.end, end: parent.end, text: ' }' },
    ];
  }

  insert(path: YamlPath, index: number, added: NewMember): TextEdit[] {
    const list = this.#at(path);
    if (list?.kind === 'list' && list.items.length > 0) {
      return insertMember(this.layout, list, Math.max(0, Math.min(index, list.items.length)), added);
    }
    if (list && list.kind !== 'list' && valueOf(list) !== null)
      throw new EditRefused(`\`${path.join('.')}\` is not a list.`);
    return this.set(path, { flow: () => `[${added.flow()}]`, body: added.lines, isList: true });
  }

  /** Brackets on one line have no room for an item's comments, so such a list becomes a block. */
  unfold(path: YamlPath, index: number, added: NewMember): TextEdit[] | undefined {
    const list = this.#at(path);
    const place = this.placeOf(path);
    if (list?.kind !== 'list' || list.style !== 'flow' || place?.parent.style !== 'block') return undefined;
    if (!added.lines.some((line) => /(?:^|\s)#/.test(line)) || added.flow().includes('#')) return undefined;
    if (this.layout.text.slice(list.start, list.end).includes('\n')) return undefined;
    const items = this.layout.membersOf(list).map((member) => this.lift({ parent: list, member }).lines);
    return replaceWithBlock(this.layout, place, {
      flow: added.flow,
      isList: true,
      body: items.toSpliced(index, 0, added.lines).flat(),
    });
  }

  remove(path: YamlPath): TextEdit[] {
    const place = this.placeOf(path);
    if (place) return removeMember(this.layout, place.parent, place.index, this.#holderOf(place.parent));
    if (path.length === 0 || !this.#at(path)) throw missing(path);
    throw new EditRefused(`\`${path.at(-1)}\` comes from a \`<<\`. Remove it at its anchor.`);
  }

  /** An item's own text, ready to be put in another list. */
  lift({ parent, member }: Place): NewMember {
    const { text, indentation } = this.layout;
    const source = text.slice(member.slot.start, member.slot.end);
    const written = write(valueOf(member.value), indentation);
    const isOneLine = !/[\r\n]/.test(source);
    if (parent.style === 'flow') {
      return isOneLine
        ? { flow: () => source, lines: [`- ${source}`] }
        : { flow: written.flow, lines: itemLines(written) };
    }
    const { start, end } = this.layout.extentOf(member);
    const margin = new RegExp(`^ {0,${this.layout.column(member.start)}}`);
    const lines = text
      .slice(start, end)
      .split(/\r\n?|\n/)
      .map((line) => line.replace(margin, ''));
    return { flow: isOneLine && /^[*{["']/.test(source) ? () => source : written.flow, lines };
  }

  #at(path: YamlPath) {
    return nodeAt(this.#document.root, path);
  }

  #holderOf(node: Collection) {
    return this.placeOf(pathTo(this.#document.root, node) ?? [])?.member;
  }

  #setRoot(written: Written): TextEdit[] {
    const { root, text } = this.#document;
    const source =
      written.head === undefined
        ? this.layout.from(written.body, root ? this.layout.column(root.start) : 0)
        : written.flow();
    if (root) return [{ start: root.start, end: root.end, text: source }];
    const start = trimmedEnd(text, 0, text.length);
    return [{ start, end: text.length, text: (start > 0 ? this.layout.eol : '') + source + this.layout.eol }];
  }
}
