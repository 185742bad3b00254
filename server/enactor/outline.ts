import { SymbolKind, type DocumentSymbol } from 'vscode-languageserver/node';
import { fieldOf, labelOf, spanOfField, spanOfId, type Field, type Item } from '../../language/enactor/diagram.ts';
import { itemKinds, type ItemKind } from '../../language/enactor/items.ts';
import type { EstateContext } from './context.ts';

const symbolKinds: Record<ItemKind, SymbolKind> = {
  application: SymbolKind.Class,
  queue: SymbolKind.Event,
  connector: SymbolKind.Function,
  service: SymbolKind.Method,
  group: SymbolKind.Namespace,
  connection: SymbolKind.Operator,
  provider: SymbolKind.Interface,
};

export function estateOutline({ document, file }: EstateContext): DocumentSymbol[] {
  const ofField = (field: Field, detail: string): DocumentSymbol => {
    const range = document.rangeOf(spanOfField(field));
    return { name: field.value, detail, kind: SymbolKind.Field, range, selectionRange: range };
  };
  if (file?.kind !== 'diagram') return Array.from(file?.properties.values() ?? [], ({ name }) => ofField(name, ''));
  const byOwner = Map.groupBy(file.items, ({ owner }) => owner);
  const ofItem = (item: Item): DocumentSymbol => ({
    name: nameOf(item),
    detail: [itemKinds[item.kind].title, item.kind !== 'connection' && labelOf(item) !== item.id && labelOf(item)]
      .filter(Boolean)
      .join(': '),
    kind: symbolKinds[item.kind],
    range: document.rangeOf(item.element),
    selectionRange: document.rangeOf(spanOfId(item)),
    children: [
      ...item.fields
        .filter(({ tag }) => itemKinds[item.kind].fields[tag]?.many)
        .map((field) => ofField(field, field.tag)),
      ...(byOwner.get(item) ?? []).map(ofItem),
    ],
  });
  return (byOwner.get(undefined) ?? []).map(ofItem);
}

function nameOf(item: Item): string {
  if (item.kind !== 'connection') return item.id || item.element.local;
  const end = (...tags: string[]) => tags.flatMap((tag) => fieldOf(item, tag)?.value ?? []).join('.') || '?';
  return `${end('fromId', 'fromOutputId')} → ${end('toId', 'toInputId')}`;
}
