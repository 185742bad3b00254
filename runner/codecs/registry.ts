import { parseJson } from '../../language/formats/json.ts';
import { toText } from '../../language/values/value.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';
import { lazy } from './lazy.ts';
import type { Format } from './media-type.ts';
import type { Codec } from './options.ts';

const json: Codec = {
  read: (data, { charset }) => parseJson(charset.decode(data)),
  write: (value) => JSON.stringify(value),
};

const text: Codec = { read: (data, { charset }) => charset.decode(data), write: toText };

export const codecs: Record<Exclude<Format, 'bytes' | 'multipart'>, () => MaybePromise<Codec>> = {
  json: () => json,
  text: () => text,
  jsonLines: lazy(async () => (await import('./json-lines.ts')).jsonLines),
  xml: lazy(async () => (await import('./xml.ts')).xml),
  form: lazy(async () => (await import('./form.ts')).form),
  csv: lazy(async () => (await import('./csv.ts')).csv),
};

export const loadMultipart = lazy(() => import('./multipart.ts'));
