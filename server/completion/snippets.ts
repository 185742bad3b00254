import { resolved } from '../../language/flow/shape-at.ts';
import type { Shape } from '../../language/flow/shape.ts';
import { parseYaml } from '../../language/source/parse-yaml.ts';
import type { Span } from '../../language/source/span.ts';
import type { YamlNode } from '../../language/source/yaml-tree.ts';
import { codeBlock, paragraphs } from '../symbols/describe.ts';
import type { Suggestion } from './suggestion.ts';

/** How the lines after a suggestion's first are written. */
export interface Margin {
  /** A line break, and the spaces up to the suggestion's own column. */
  readonly newLine: string;
  /** One more level of indentation. */
  readonly unit: string;
}

export const asSnippetText = (text: string) => text.replace(/[$}\\]/g, '\\$&');

/** Whole YAML to insert, with a tab stop on each of its values, and on its first key if the user is to name it. */
export function snippetOf(label: string, shape: Shape, yaml: string, margin: Margin, isNamed = false): Suggestion {
  const { root } = parseYaml(yaml);
  const name = isNamed && root?.kind === 'map' ? root.written.slice(0, 1).map(({ key }) => key) : [];
  let snippet = '';
  let done = 0;
  for (const [index, { start, end }] of [...name, ...valuesIn(root)].entries()) {
    snippet += `${asSnippetText(yaml.slice(done, start))}\${${index + 1}:${asSnippetText(yaml.slice(start, end))}}`;
    done = end;
  }
  snippet += asSnippetText(yaml.slice(done));
  const laidOut = (text: string) => text.replaceAll('\n', margin.newLine);
  const documentation = paragraphs(resolved(shape).description, codeBlock('millrace', yaml));
  return { label, kind: 'snippet', detail: 'example', documentation, text: laidOut(yaml), snippet: laidOut(snippet) };
}

function valuesIn(node: YamlNode | undefined): Span[] {
  if (!node) return [];
  if (node.kind === 'list') return node.items.flatMap(valuesIn);
  if (node.kind === 'map') return node.written.flatMap(({ name, value }) => (name === 'type' ? [] : valuesIn(value)));
  if (node.style === 'plain') return [node];
  return node.style === 'single' || node.style === 'double' ? [{ start: node.start + 1, end: node.end - 1 }] : [];
}
