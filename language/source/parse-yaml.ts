import { parseEvents, YAMLException } from 'js-yaml';
import type { Problem } from '../diagnostic.ts';
import { limits } from '../limits.ts';
import { applyEdits, touches, type Span, type TextEdit } from './span.ts';
import { TreeBuilder } from './yaml-builder.ts';
import { explainError, withChildren } from './yaml-errors.ts';
import { findBlemishes } from './yaml-pasted.ts';
import { replaceWith, syntaxProblem, TooLarge, unquotedExpression } from './yaml-problems.ts';
import { findSlips, type Slip } from './yaml-slips.ts';
import type { YamlDocument, YamlNode } from './yaml-tree.ts';

export type { YamlDocument };

/** Each repair costs another reading of the file. */
const mostRepairs = 12;

/** Reads a file. Mistakes are masked, with no offset shifted, so that the rest of the tree is still there. */
export function parseYaml(text: string): YamlDocument {
  try {
    if (text.length > limits.yamlSize.value) throw new TooLarge('yamlSize', { start: 0, end: 1 });
    return new Reading(text).document();
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    return { text, root: undefined, problems: [error.problem], givenUp: [{ start: 0, end: text.length }] };
  }
}

class Reading {
  readonly #text: string;
  readonly #problems: Problem[] = [];
  readonly #givenUp: Span[] = [];
  readonly #grafts = new Map<number, YamlNode>();
  #masked: string;

  constructor(text: string) {
    this.#text = this.#masked = text;
  }

  document(): YamlDocument {
    let result = build(this.#masked, this.#grafts);
    if (result instanceof YAMLException) {
      for (const { problem, masks } of findBlemishes(this.#text)) {
        this.#problems.push(problem);
        result = this.#buildWith(masks);
      }
    }
    if (result instanceof YAMLException || result.builder.isSuspect) {
      const isValid = !(result instanceof YAMLException);
      const slips = findSlips(this.#masked).filter(({ kind }) => !isValid || kind === 'misread');
      const masks = slips.map((slip) => this.#repair(slip));
      if (masks.length > 0) result = this.#buildWith(masks);
    }
    for (let repairs = 0; result instanceof YAMLException; repairs++) {
      const { problem, skip } = explainError(this.#masked, result);
      if (repairs === mostRepairs) return this.#finish(undefined, [], [{ start: 0, end: this.#text.length }]);
      if (!this.#followsGap(problem.start)) this.#problems.push(problem);
      result = this.#buildWith([this.#blank(skip)]);
    }
    return this.#finish(result.root, result.builder.problems, result.builder.givenUp);
  }

  #finish(root: YamlNode | undefined, more: readonly Problem[], gaps: readonly Span[]): YamlDocument {
    const isLostAnchor = (problem: Problem) =>
      this.#text[problem.start] === '*' &&
      this.#givenUp.some(({ start, end }) =>
        this.#text.slice(start, end).includes(`&${this.#text.slice(problem.start + 1, problem.end)}`),
      );
    const problems = [...this.#problems, ...more.filter((problem) => !isLostAnchor(problem))];
    problems.sort((a, b) => a.start - b.start);
    return { text: this.#text, root, problems, givenUp: [...this.#givenUp, ...gaps] };
  }

  /** An error right after text that was left out is most likely the same mistake. */
  #followsGap(offset: number): boolean {
    return this.#givenUp.some(
      (gap) => touches(gap, offset) || (gap.end < offset && /^\s*$/.test(this.#masked.slice(gap.end, offset))),
    );
  }

  #buildWith(masks: readonly TextEdit[]): ReturnType<typeof build> {
    this.#masked = applyEdits(this.#masked, masks);
    return build(this.#masked, this.#grafts);
  }

  #repair(slip: Slip): TextEdit {
    const span = { start: slip.start, end: slip.end };
    const source = this.#text.slice(slip.start, slip.end);
    if (slip.kind === 'misread') {
      this.#problems.push(unquotedExpression(span, source, slip.cause));
      return this.#graft(span, this.#verbatim(span));
    }
    if (slip.kind === 'bare-word') {
      const fix = /^\w/.test(source) ? replaceWith('Write it as a key', span, asKey(source)) : undefined;
      this.#problems.push(syntaxProblem(span, 'A key needs a colon and a space after it, as in `name: value`.', fix));
      return this.#blank(withChildren(this.#masked, slip.start));
    }
    const closers = slip.closers.replace(/(?<!\{)\}/g, ' }');
    const fix = replaceWith(`Add the closing ${slip.closers}`, { start: slip.end, end: slip.end }, closers);
    const message = `This \`${source[0]}\` is never closed. Add \`${slip.closers}\`.`;
    this.#problems.push(syntaxProblem({ start: slip.start, end: slip.start + 1 }, message, fix));
    this.#givenUp.push(span);
    return this.#graft(span, this.#closed(slip) ?? this.#verbatim(span));
  }

  /** An unclosed value as it would read if it were closed, which is what completion needs. */
  #closed(slip: Slip & { kind: 'unclosed' }): YamlNode | undefined {
    if (this.#givenUp.length > mostRepairs) return undefined;
    const masks = slip.inner.map((inner) => this.#graft(inner, this.#verbatim(inner)));
    const value = applyEdits(this.#text, masks).slice(slip.start, slip.end);
    const result = build(' '.repeat(slip.start) + value + slip.closers, this.#grafts);
    return result instanceof YAMLException || !result.root ? undefined : endingBy(result.root, slip.end);
  }

  #verbatim({ start, end }: Span): YamlNode {
    return { kind: 'scalar', style: 'plain', value: this.#text.slice(start, end), start, end };
  }

  #graft({ start, end }: Span, node: YamlNode): TextEdit {
    this.#grafts.set(start, node);
    return { start, end, text: 'x'.repeat(end - start) };
  }

  #blank({ start, end }: Span): TextEdit {
    this.#givenUp.push({ start, end });
    return { start, end, text: this.#masked.slice(start, end).replace(/[^\r\n]/g, ' ') };
  }
}

function build(text: string, grafts: ReadonlyMap<number, YamlNode>) {
  try {
    const builder = new TreeBuilder(text, parseEvents(text, { maxDepth: limits.yamlDepth.value }), grafts);
    return { root: builder.root(), builder };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (!error.reason.includes('maxDepth')) return error;
    const start = error.mark?.position ?? 0;
    throw new TooLarge('yamlDepth', { start, end: start });
  }
}

function asKey(source: string): string {
  return source.replace(/^([^\s:=]*)\s*[:=]?\s*/, '$1: ');
}

/** Takes the added closers back out of a tree's ranges. */
function endingBy<Node extends YamlNode>(node: Node, end: number): Node {
  if (node.end <= end) return node;
  if (node.kind === 'scalar') return { ...node, start: Math.min(node.start, end), end };
  if (node.kind === 'list') {
    const items = node.items.map((item) => endingBy(item, end));
    return { ...node, end, items, slots: items };
  }
  const entries = node.entries.map(({ name, key, value: whole }) => {
    const value = endingBy(whole, end);
    return { name, key: endingBy(key, end), value, slot: value };
  });
  return { ...node, end, entries, written: entries };
}
