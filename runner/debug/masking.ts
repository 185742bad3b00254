import { isSecretName } from '../../language/flow/secret-name.ts';
import { objectOf } from '../../language/values/objects.ts';
import { Bytes, isList, isObject, toText, type Value } from '../../language/values/value.ts';
import type { Run } from '../engine/frame.ts';
import { maskText } from '../engine/secrets.ts';

export type Masker = Pick<Run, 'mask'>;

/** A value as it may be shown: secrets are masked, and so is a header whose name marks one. */
export function masked(value: Value, run: Masker, isHeaders = false): Value {
  if (isList(value)) return value.map((item) => masked(item, run));
  if (isObject(value)) {
    return objectOf(
      Object.entries(value).map(([key, field]) => [
        key,
        isHeaders && isSecretName(key) ? maskText : masked(field, run, key === 'headers'),
      ]),
    );
  }
  if (value instanceof Bytes) return maskedBytes(value, run);
  if (value === null || typeof value === 'boolean') return value;
  const text = toText(value);
  const shown = run.mask(text);
  return shown === text ? value : shown;
}

function maskedBytes(bytes: Bytes, run: Masker): Bytes {
  const text = bytes.data.toString();
  const shown = run.mask(text);
  return shown === text ? bytes : new Bytes(Buffer.from(shown), bytes.contentType);
}
