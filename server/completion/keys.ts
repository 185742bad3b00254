import { flow } from '../../language/flow/flow.ts';
import { containerOf, resolved } from '../../language/flow/shape-at.ts';
import type { Shape } from '../../language/flow/shape.ts';
import { logStep } from '../../language/flow/steps/log.ts';
import { triggerKinds } from '../../language/flow/trigger.ts';
import type { YamlEntry, YamlNode } from '../../language/source/yaml-tree.ts';
import { describeField, withKey } from '../symbols/describe.ts';
import { alternativesOf, fieldsOf } from '../syntax/shapes.ts';
import { asSnippetText, snippetOf, type Margin } from './snippets.ts';
import type { Suggestion } from './suggestion.ts';

export interface KeyPlace {
  readonly map: YamlNode | undefined;
  /** The entry whose key is being typed. */
  readonly entry: YamlEntry | undefined;
  /** Whether a colon follows already, so that only the name is wanted. */
  readonly hasColon: boolean;
  /** Nothing inside brackets, where all stays on one line. */
  readonly margin: Margin | undefined;
}

export function namesBeside({ map, entry }: KeyPlace): Set<string> {
  return new Set(map?.kind === 'map' ? map.entries.filter((each) => each !== entry).map(({ name }) => name) : []);
}

/** The fields that may still be written, the required ones first, and then their examples. */
export function fieldSuggestions(shape: Shape, place: KeyPlace): Suggestion[] {
  const written = namesBeside(place);
  const groups = shape.form === 'object' ? (shape.exclusive ?? []) : [];
  const barred = new Set(groups.flatMap(({ fields }) => (fields.some((name) => written.has(name)) ? fields : [])));
  const fields = Object.entries(fieldsOf(shape))
    .filter(([name]) => !written.has(name) && !barred.has(name))
    .sort(([, a], [, b]) => Number(b.required ?? false) - Number(a.required ?? false));
  const { margin, hasColon } = place;
  return fields.flatMap(([name, field]) => {
    const key: Suggestion = {
      label: name,
      kind: 'key',
      detail: field.required ? 'required' : undefined,
      documentation: describeField(name, field),
      ...opening(name, field, place),
    };
    const { example } = resolved(field);
    const isWorthIt = margin && !hasColon && example && /[:\n]/.test(example);
    return isWorthIt ? [key, snippetOf(name, field, withKey(name, example), margin)] : [key];
  });
}

/** A key, and as much of its value as can be known, with the cursor where the user goes on. */
export function opening(
  key: string,
  shape: Shape,
  { hasColon, margin }: KeyPlace,
): Pick<Suggestion, 'text' | 'snippet'> {
  if (hasColon) return { text: key };
  const takesScalar = alternativesOf(shape).some((each) => !containerOf(each));
  const container = takesScalar ? undefined : containerOf(shape);
  if (!container) return { text: `${key}: ` };
  if (margin) return { text: `${key}:${margin.newLine}${margin.unit}${container === 'list' ? '- ' : ''}` };
  const snippet = container === 'list' ? ': [$0]' : ': { $0 }';
  return { text: `${key}: `, snippet: asSnippetText(key) + snippet };
}

/** Whole entries for a map whose keys the user names: one for each type of connector, or each trigger of a flow. */
export function entrySnippets(declared: Shape, margin: Margin): Suggestion[] {
  const shape = resolved(declared);
  const named = (label: string, about: Shape, yaml: string) =>
    snippetOf(label, about, withKey('name', yaml), margin, true);
  if (shape === flow) {
    return Object.entries<Shape>(triggerKinds).flatMap(([kind, trigger]) => {
      if (!trigger.example) return [];
      const parts = [
        withKey('trigger', withKey(kind, trigger.example)),
        withKey('steps', `- log: ${logStep.shape.example}`),
      ];
      return named(`${kind} flow`, trigger, parts.join('\n'));
    });
  }
  const types = shape.form === 'tagged' ? Object.entries(shape.types) : [['new', shape] as const];
  return types.flatMap(([type, each]) => (each.example ? named(type, each, each.example) : []));
}
