import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver/node';
import { fileShapes } from '../../language/flow/files.ts';
import { flow } from '../../language/flow/flow.ts';
import { handler } from '../../language/flow/handler.ts';
import { resolved } from '../../language/flow/shape-at.ts';
import type { Shape } from '../../language/flow/shape.ts';
import { step, stepKinds } from '../../language/flow/step.ts';
import type { Span } from '../../language/source/span.ts';
import { entryOf, type YamlEntry, type YamlNode } from '../../language/source/yaml-tree.ts';
import { estateContextOf } from '../enactor/context.ts';
import { estateOutline } from '../enactor/outline.ts';
import { inFile, type Feature } from '../feature.ts';
import { symbolKindOf } from '../symbols/appearance.ts';
import { entryShapeOf, itemShapeOf, mapShapeOf } from '../syntax/shapes.ts';
import type { Document } from '../workspace/document.ts';

const longestDetail = 60;

export const outline: Feature = (server) => {
  const takesTree = server.client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport;
  const inYaml = inFile(server, ({ document, file }) =>
    new Outline(document).under(file.document.root, fileShapes[file.kind], 0, true),
  );
  server.connection.onDocumentSymbol((params) => {
    const { uri } = params.textDocument;
    const context = estateContextOf(server.workspace, uri);
    const symbols = context?.file ? estateOutline(context) : inYaml(params);
    return takesTree || !symbols ? symbols : flattened(uri, symbols);
  });
  return { documentSymbolProvider: true };
};

function flattened(uri: string, symbols: readonly DocumentSymbol[]): SymbolInformation[] {
  return symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range } },
    ...flattened(uri, children),
  ]);
}

/** It walks the tree rather than the model, so that what is half written stays in the outline. */
class Outline {
  readonly #document: Document;

  constructor(document: Document) {
    this.#document = document;
  }

  /** A node that starts before `from` is an alias's, and is listed at its anchor. */
  under(node: YamlNode | undefined, declared: Shape | undefined, from: number, isTop = false): DocumentSymbol[] {
    if (!node || !declared || node.kind === 'scalar' || node.start < from) return [];
    if (node.kind === 'list') {
      const shape = itemShapeOf(declared);
      return node.items.flatMap((item, index) => (shape ? this.#item(item, shape, node.slots[index]!) : []));
    }
    const shape = mapShapeOf(declared, node);
    return shape && shape.form !== 'value' ? node.written.flatMap((entry) => this.#entry(entry, shape, isTop)) : [];
  }

  #entry({ name, key, value, slot }: YamlEntry, map: Shape, isTop: boolean): DocumentSymbol[] {
    const shape = entryShapeOf(map, name);
    const children = this.under(value, shape, slot.start);
    const whole = { start: key.start, end: Math.max(key.end, slot.end) };
    if (map.form === 'map') {
      const declares = typeof map.keys === 'object' && 'declares' in map.keys ? map.keys.declares : undefined;
      const isTest = map === fileShapes.test.fields.tests;
      if (!declares && !isTest) return children;
      const detail = this.#summary(
        entryOf(value, 'type')?.value ?? (declares === 'constant' || declares === 'param' ? value : undefined),
      );
      return [this.#symbol(name, detail, declares ? symbolKindOf(declares) : SymbolKind.Method, whole, key, children)];
    }
    const isSection = shape && value.kind !== 'scalar' && (isTop || map === flow);
    if (!isSection && !(children.length > 0 && name === 'handlers')) return children;
    return [
      this.#symbol(name, name === 'trigger' ? this.#summary(value) : '', SymbolKind.Namespace, whole, key, children),
    ];
  }

  #item(node: YamlNode, declared: Shape, slot: Span): DocumentSymbol[] {
    const shape = resolved(declared);
    const children = this.under(node, shape, slot.start);
    if (node.kind !== 'map' || node.start < slot.start) return children;
    const kind = shape === step ? node.written.find(({ name }) => Object.hasOwn(stepKinds, name)) : undefined;
    const main = kind ?? node.written[0];
    if (!main || (shape !== step && shape !== handler && children.length === 0)) return children;
    const id = entryOf(node, 'id')?.value;
    const about = this.#summary(entryOf(node, 'description')?.value ?? main.value);
    if (id?.kind !== 'scalar' || id.value === null)
      return [this.#symbol(main.name, about, symbolKindOf('step'), slot, main.key, children)];
    const detail = kind ? `${kind.name} ${about}`.trim() : '';
    return [
      this.#symbol(
        String(id.value),
        detail,
        symbolKindOf('step'),
        slot,
        id.start < slot.start ? main.key : id,
        children,
      ),
    ];
  }

  /** The start of a value, without its keys. */
  #summary(node: YamlNode | undefined): string {
    if (!node) return '';
    if (node.kind === 'scalar')
      return String(node.value ?? '')
        .slice(0, longestDetail)
        .replace(/\s+/g, ' ')
        .trim();
    const members =
      node.kind === 'list'
        ? node.items.filter(({ kind }) => kind === 'scalar')
        : node.entries.map(({ value }) => value);
    const values = members.slice(0, 2);
    return values
      .map((value) => this.#summary(value))
      .join(' ')
      .slice(0, longestDetail)
      .trim();
  }

  #symbol(
    name: string,
    detail: string,
    kind: SymbolKind,
    whole: Span,
    selected: Span,
    children: DocumentSymbol[],
  ): DocumentSymbol {
    const document = this.#document;
    const range = document.rangeOf({ start: whole.start, end: Math.max(whole.end, selected.end) });
    return { name: name.trim() || '""', detail, kind, range, selectionRange: document.rangeOf(selected), children };
  }
}
