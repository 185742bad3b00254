import type { NameRole, Shape } from '../../language/flow/shape.ts';
import { lineEnd, lineStart } from '../../language/source/lines.ts';
import { touches, type Span } from '../../language/source/span.ts';
import { Layout } from '../../language/source/yaml-layout.ts';
import { keyText } from '../../language/source/yaml-write.ts';
import { estateNames } from '../enactor/yaml-completion.ts';
import { openExpressionAt } from '../syntax/open-expression.ts';
import { alternativesOf, itemShapeOf, mapShapeOf } from '../syntax/shapes.ts';
import { ownerOf, slotAt, type Slot } from '../syntax/slot.ts';
import { expressionSuggestions } from './expressions.ts';
import { entrySnippets, fieldSuggestions, namesBeside, opening, type KeyPlace } from './keys.ts';
import { nameSuggestions } from './names.ts';
import type { Completions, Question, Suggestion } from './suggestion.ts';
import { wordAt } from './word.ts';

/** What could be written at an offset. The text need not be valid. */
export function completionsAt(question: Question): Completions {
  const { file, offset } = question;
  const slot = slotAt(file, offset);
  const open = slot && openExpressionAt(file, slot, offset);
  const span = wordAt(file.text, offset, open ? /\w/ : /[^\s,:[\]{}"']/);
  if (!slot || isInComment(file.text, slot, offset)) return { span, suggestions: [], inExpression: false };
  const all = open ? expressionSuggestions(open, question) : new Completer(question, slot, span).suggestions();
  const seen = new Set<string>();
  const suggestions = all.filter(({ kind, label }) => !seen.has(`${kind} ${label}`) && seen.add(`${kind} ${label}`));
  return { span, suggestions, inExpression: open !== undefined };
}

function isInComment(text: string, { node }: Slot, offset: number): boolean {
  if (node?.kind === 'scalar' && node.value !== null && touches(node, offset)) return false;
  return /(?:^|\s)#/.test(text.slice(lineStart(text, offset), offset).replace(/"[^"]*"|'[^']*'/g, ''));
}

class Completer {
  readonly #question: Question;
  readonly #slot: Slot;
  /** The line, before and after the word at the cursor. */
  readonly #before: string;
  readonly #after: string;

  constructor(question: Question, slot: Slot, word: Span) {
    const { text } = question.file;
    this.#question = question;
    this.#slot = slot;
    this.#before = text.slice(lineStart(text, word.start), word.start);
    this.#after = text.slice(word.end, lineEnd(text, word.end));
  }

  suggestions(): Suggestion[] {
    const { at, shape, inBrackets } = this.#slot;
    if (at === 'key') return this.#keys(shape, '');
    if (inBrackets || !/^[\s-]*$/.test(this.#before)) return this.#values(shape);
    // At the start of a line or item, a collection may begin.
    const item = this.#before.includes('-') ? undefined : itemShapeOf(shape);
    const members = item
      ? [...this.#keys(item, '- '), ...this.#values(item).map(prefixed('- '))]
      : this.#keys(shape, '');
    return members.length > 0 ? members : this.#values(shape);
  }

  #keys(declared: Shape, dash: string): Suggestion[] {
    const { node, entry, inBrackets, at } = this.#slot;
    const map = at === 'key' ? node : undefined;
    const shape = mapShapeOf(declared, map);
    if (!shape) return [];
    const { eol, indentation } = new Layout(this.#question.file.document);
    const margin = { newLine: eol + ' '.repeat(this.#before.length + dash.length), unit: ' '.repeat(indentation.unit) };
    const place = { map, entry, hasColon: /^["']?\s*:/.test(this.#after), margin: inBrackets ? undefined : margin };
    return (shape.form === 'map' ? this.#entries(shape, place) : fieldSuggestions(shape, place)).map(prefixed(dash));
  }

  #entries(shape: Shape & { form: 'map' }, place: KeyPlace): Suggestion[] {
    const { keys, of } = shape;
    const uses = typeof keys === 'object' && 'uses' in keys ? keys : undefined;
    const names = this.#names(uses, shape);
    if (!uses && names.length === 0) return place.margin && !place.hasColon ? entrySnippets(of, place.margin) : [];
    const written = namesBeside(place);
    return names
      .filter(({ label }) => !written.has(label))
      .map((name) => ({ ...name, ...opening(keyText(name.label, !place.margin), of, place) }));
  }

  #values(declared: Shape): Suggestion[] {
    if (!/(?:^|[:,[-])\s*(?:&\S+\s+)?["']?$/.test(this.#before)) return [];
    const isQuoted = /["']$/.test(this.#before);
    const all = alternativesOf(declared).flatMap((shape): Suggestion[] => {
      const role = 'names' in shape ? shape.names : undefined;
      const names = this.#names(role, shape);
      const options = shape.form === 'choice' ? shape.options : shape.form === 'boolean' ? [true, false] : [];
      return [
        ...names.map((name) => (isQuoted ? name : { ...name, text: keyText(name.label, this.#slot.inBrackets) })),
        ...[...options, ...(shape.suggestions ?? [])].map((option) => valueSuggestion(String(option), declared)),
      ];
    });
    return all.map(prefixed(this.#before.endsWith(':') ? ' ' : ''));
  }

  #names(role: NameRole | undefined, shape: Shape): Suggestion[] {
    const { file, project } = this.#question;
    return role
      ? nameSuggestions(role, ownerOf(file, this.#slot), this.#question)
      : estateNames(project.estate, shape, this.#slot);
  }
}

function prefixed(prefix: string): (suggestion: Suggestion) => Suggestion {
  return (each) => ({
    ...each,
    text: prefix + (each.text ?? each.label),
    ...(each.snippet && { snippet: prefix + each.snippet }),
  });
}

function valueSuggestion(label: string, field: Shape): Suggestion {
  return { label, kind: 'value', detail: label === String(field.default) ? 'default' : undefined };
}
