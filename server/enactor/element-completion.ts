import { fieldOf, type Diagram } from '../../language/enactor/diagram.ts';
import { itemKinds, type ItemDeclaration } from '../../language/enactor/items.ts';
import { lineEndingOf } from '../../language/source/lines.ts';
import { indentUnit } from '../../language/source/xml-edit.ts';
import { childOf, elementAt, prefixOf } from '../../language/source/xml-tree.ts';
import type { Suggestion } from '../completion/suggestion.ts';
import { itemAt } from './context.ts';

/** The items, or the fields of the item around it, that could start at an offset. */
export function elementsAt(file: Diagram, offset: number): Suggestion[] {
  const parent = elementAt(file.document.root, offset);
  const item = itemAt(file, offset);
  if (!parent) return [];
  const lineStart = /[ \t]*$/.exec(file.text.slice(Math.max(0, offset - 200), offset))![0];
  const writer = new ElementWriter(
    prefixOf((item ?? file.items[0])?.element ?? parent),
    lineEndingOf(file.text) + lineStart,
    indentUnit(file.document),
  );
  if (!item) {
    const kinds = Object.values(itemKinds).toSorted(
      (a, b) => Number(b.section === parent.local) - Number(a.section === parent.local),
    );
    return kinds.flatMap((declaration) => declaration.tags.slice(0, 3).map((tag) => writer.item(tag, declaration)));
  }
  const members =
    item.kind === 'group' && parent === item.element ? [writer.item('webService', itemKinds.service)] : [];
  const fields = Object.entries(itemKinds[item.kind].fields).flatMap(([tag, { within = [], many, description }]) => {
    const local = parent.local.replace('outputConnection', 'inputConnection');
    if (parent !== item.element && !within.includes(local)) return [];
    const wrapper = within[within.indexOf(local) + 1];
    if (wrapper !== undefined) return childOf(parent, wrapper) ? [] : writer.field(wrapper, `Holds \`${tag}\`.`);
    return !many && fieldOf(item, tag) ? [] : writer.field(tag, description);
  });
  return [...new Map(fields.toReversed().map((each) => [each.label, each])).values(), ...members].reverse();
}

class ElementWriter {
  readonly #prefix: string;
  readonly #newLine: string;
  readonly #unit: string;

  constructor(prefix: string, newLine: string, unit: string) {
    this.#prefix = prefix;
    this.#newLine = newLine;
    this.#unit = unit;
  }

  field(tag: string, documentation: string): Suggestion {
    return this.#suggestion(tag, 'key', documentation, '$0');
  }

  item(tag: string, { fields, idField, description }: ItemDeclaration): Suggestion {
    const usual = Object.keys(fields).filter(
      (name) => fields[name]!.required || name === idField || name === 'providerId',
    );
    const lines = usual.map((name, index) => this.#newLine + this.#unit + this.#element(name, `$${index + 1}`));
    return this.#suggestion(tag, 'snippet', description, lines.join('') + this.#newLine);
  }

  #suggestion(tag: string, kind: Suggestion['kind'], documentation: string, content: string): Suggestion {
    const snippet = this.#element(tag, content);
    return { label: `<${this.#prefix}${tag}>`, kind, documentation, snippet, text: snippet.replace(/\$\d/g, '') };
  }

  #element(tag: string, content: string): string {
    return `<${this.#prefix}${tag}>${content}</${this.#prefix}${tag}>`;
  }
}
