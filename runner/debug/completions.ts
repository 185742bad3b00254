import type { DebugProtocol } from '@vscode/debugprotocol';
import { functions } from '../../language/expression/functions/registry.ts';
import { isName } from '../../language/flow/names.ts';
import { isObject, typeOf } from '../../language/values/value.ts';
import type { Frame } from '../engine/frame.ts';
import { expressionEvaluator, variableNames } from './evaluate.ts';

const mostFields = 200;

/** What may follow the text that has been typed into the console. */
export function completionsFor(typed: string, frame: Frame): DebugProtocol.CompletionItem[] {
  const [, owner] = /([A-Za-z_]\w*(?:\.\w+|\[[^\]]*\])*)\.\w*$/.exec(typed.slice(-500)) ?? [];
  if (owner !== undefined) return fieldsOf(owner, frame);
  return [
    ...variableNames(frame).map((label) => ({ label, type: 'variable' as const })),
    ...Array.from(functions.values(), ({ name, params }) => ({
      label: name,
      type: 'function' as const,
      detail: `(${params.map((param) => param.name).join(', ')})`,
    })),
  ];
}

function fieldsOf(owner: string, frame: Frame): DebugProtocol.CompletionItem[] {
  try {
    const value = expressionEvaluator(owner)(frame);
    const fields = isObject(value) ? Object.entries(value).filter(([key]) => isName(key)) : [];
    return fields.slice(0, mostFields).map(([label, field]) => ({ label, type: 'field', detail: typeOf(field) }));
  } catch {
    // Half-typed text has no fields.
    return [];
  }
}
