import { isUtf8 } from 'node:buffer';
import { Handles } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { accessOf } from '../../language/flow/names.ts';
import { isSecretName } from '../../language/flow/secret-name.ts';
import { objectOf } from '../../language/values/objects.ts';
import { Bytes, isList, isObject, typeOf, type Value, type ValueObject } from '../../language/values/value.ts';
import type { Frame } from '../engine/frame.ts';
import { maskText } from '../engine/secrets.ts';
import { masked, type Masker } from './masking.ts';

/** Something that can be opened in the Variables view. */
export interface Container {
  readonly frame: Frame;
  /** Read on each request, since setting a variable changes it. */
  value(): Value;
  /** The expression that gives it. It is empty for a scope whose fields are variables. */
  readonly path: string | undefined;
  /** Stores a changed copy. Missing where nothing can be set. */
  readonly replace?: ((changed: Value) => void) | undefined;
}

const pageSize = 100;
const longestText = 10_000;
const previewLength = 80;

/** Values as DAP shows them: paged, exact, masked. References last until the next resume. */
export class VariableTree {
  readonly #handles = new Handles<Container>();

  reset(): void {
    this.#handles.reset();
  }

  reference(container: Container): Pick<DebugProtocol.Variable, 'variablesReference' | 'indexedVariables'> {
    const count = countOf(container.value());
    return {
      variablesReference: this.#handles.create(container),
      ...(count > pageSize && { indexedVariables: count }),
    };
  }

  containerOf(reference: number): Container {
    const container = this.#handles.get(reference);
    if (!container) throw new Error('The run has moved on, so this value is gone.');
    return container;
  }

  describe(container: Container): Omit<DebugProtocol.Variable, 'name'> {
    const value = container.value();
    return {
      value: shown(value, container.frame.run),
      type: typeOf(value),
      evaluateName: container.path || undefined,
      ...(countOf(value) > 0 ? this.reference(container) : { variablesReference: 0 }),
      ...(!container.replace && { presentationHint: { attributes: ['readOnly'] } }),
    };
  }

  children({
    variablesReference,
    filter,
    start = 0,
    count,
  }: DebugProtocol.VariablesArguments): DebugProtocol.Variable[] {
    const parent = this.containerOf(variablesReference);
    const value = opened(parent.value());
    const isPaged = countOf(value) > pageSize;
    if (filter === (isPaged ? 'named' : 'indexed')) return [];
    const end = Math.min(countOf(value), count ? start + count : Infinity);
    const keys = isList(value)
      ? Array.from({ length: Math.max(0, end - start) }, (_, index) => String(start + index))
      : Object.keys(value).slice(start, end);
    return keys.map((name) => ({ name, ...this.describe(childOf(parent, name, value)) }));
  }
}

export function childOf(parent: Container, key: string, whole = opened(parent.value())): Container {
  const isHidden = parent.path?.endsWith('headers') && isSecretName(key);
  let value = isHidden ? maskText : ((whole as ValueObject)[key] ?? null);
  const { replace, path } = parent;
  const step = isList(whole) ? `[${key}]` : accessOf(key);
  const replaceChild = (changed: Value) => {
    const now = parent.value();
    replace?.(
      isList(now) ? now.with(Number(key), changed) : objectOf([...Object.entries(opened(now)), [key, changed]]),
    );
    value = changed;
  };
  const isOfBytes = 'size' in whole && parent.value() instanceof Bytes;
  return {
    frame: parent.frame,
    value: () => value,
    path: path === undefined || isOfBytes ? undefined : path === '' ? key : path + step,
    replace: replace && !isOfBytes ? replaceChild : undefined,
  };
}

function opened(value: Value): ValueObject | readonly Value[] {
  if (!(value instanceof Bytes)) return isList(value) || isObject(value) ? value : [];
  const { data, contentType = null } = value;
  return {
    size: data.length,
    contentType,
    ...(isUtf8(data) ? { text: data.toString() } : { hex: data.toString('hex', 0, longestText / 2) }),
  };
}

function countOf(value: Value): number {
  if (value instanceof Bytes) return 1;
  return isList(value) ? value.length : isObject(value) ? Object.keys(value).length : 0;
}

/** A value on one line, opened to some depth. */
export function shown(value: Value, masker: Masker, room = longestText, depth = 1): string {
  if (value instanceof Bytes) return `${value.data.length} bytes`;
  if (!isList(value) && !isObject(value)) {
    // Masked first: a secret that had been cut short would not be found.
    const text = JSON.stringify(masked(value, masker));
    return text.length > room ? `${text.slice(0, room)}…` : text;
  }
  const [open, close] = isList(value) ? [`(${value.length}) [`, ']'] : ['{', '}'];
  if (depth === 0) return isList(value) ? `[${value.length > 0 ? '…' : ''}]` : '{…}';
  const pieces: string[] = [];
  for (const [key, field] of isList(value) ? value.entries() : Object.entries(value)) {
    if (pieces.join(', ').length > previewLength) return `${open}${pieces.join(', ')}, …${close}`;
    const text =
      typeof key === 'string' && isSecretName(key) ? maskText : shown(field, masker, previewLength / 2, depth - 1);
    pieces.push(typeof key === 'string' ? `${key}: ${text}` : text);
  }
  return `${open}${pieces.join(', ')}${close}`;
}
