import { parseJson } from '../../language/formats/json.ts';
import { parseXml } from '../../language/formats/xml-reader.ts';
import type { ParamType } from '../../language/values/convert.ts';
import { isIsoDate } from '../../language/values/iso-date.ts';
import { isList, isNumber, isObject, type Value } from '../../language/values/value.ts';

export interface SampleParam {
  /** The keys that lead to it, of which its name is made. */
  readonly keys: readonly string[];
  readonly path: string;
  readonly type: ParamType;
}

/** One param for each value and list in a JSON or XML body. It throws a `FormatError` if the sample is neither. */
export function paramsOfSample(sample: string): SampleParam[] {
  const text = sample.trim();
  const isXml = text.startsWith('<');
  const found = new Map<string, SampleParam>();

  function visit(value: Value, keys: readonly string[], path: string): void {
    if (isObject(value) && Object.keys(value).length > 0) {
      for (const [key, field] of Object.entries(value)) visit(field, [...keys, key], withKey(path, key));
    } else if (isList(value)) {
      found.set(`${path}[]`, { keys, path: `${path}[]`, type: 'list' });
      for (const item of value) visit(item, keys, `${path}[]`);
    } else if (path !== '' && !found.has(path)) {
      found.set(path, { keys, path, type: path.includes('[]') ? 'list' : typeOfLeaf(value, isXml) });
    }
  }
  visit(isXml ? parseXml(text) : parseJson(text), [], '');
  return [...found.values()];
}

function withKey(path: string, key: string): string {
  if (!/^[^.[\]"']+$/.test(key)) return `${path}["${key.replace(/["\\]/g, '\\$&')}"]`;
  return path === '' ? key : `${path}.${key}`;
}

/** XML has only text. Long runs of digits, and those that start with 0, are taken for identifiers. */
function typeOfLeaf(value: Value, isXml: boolean): ParamType {
  if (value === null) return 'any';
  if (isNumber(value)) return /^-?\d+$/.test(String(value)) ? 'integer' : 'number';
  if (typeof value !== 'string') return typeof value === 'boolean' ? 'boolean' : 'object';
  if (/^\d{4}-\d\d-\d\d/.test(value) && isIsoDate(value)) return 'date';
  if (isXml && /^(?:true|false)$/.test(value)) return 'boolean';
  if (isXml && /^-?(?:0|[1-9]\d*)\.\d+$/.test(value)) return 'number';
  return isXml && /^-?(?:0|[1-9]\d{0,5})$/.test(value) ? 'integer' : 'text';
}
