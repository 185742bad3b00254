import { entryLines, itemLines, usualIndentation, write, type Written } from '../source/yaml-write.ts';
import { isList, isObject, type Value } from '../values/value.ts';

/** The key of a map's comment, which is written above the map's own key or dash. */
export const comment = Symbol('comment');

/** A value to write. Fields that are undefined are left out. */
export type Yaml = Value | readonly Yaml[] | YamlFields;
export interface YamlFields {
  readonly [field: string]: Yaml | undefined;
  readonly [comment]?: string | undefined;
}

const width = 100;

/** Text that stays text where `${…}` is an expression. */
export function literal(text: string): string {
  return text.replaceAll('${', () => '$${');
}

/** The fields, with one more paragraph in their comment. */
export function withComment<Fields extends YamlFields>(fields: Fields, text: string | undefined): Fields {
  if (!text || fields[comment]?.includes(text)) return fields;
  return { ...fields, [comment]: [fields[comment], text].filter(Boolean).join('\n') };
}

/** Undefined for an empty map, so that its key is left out. */
export function unlessEmpty<Fields extends YamlFields>(fields: Fields): Fields | undefined {
  return fieldsOf(fields).length > 0 ? fields : undefined;
}

/** A file as a person would lay it out: with comments, blank lines between its parts, and small maps on one line. */
export function yamlFile(file: YamlFields): string {
  return [...commentLines(file), ...written(file, 0).body, ''].join('\n');
}

function written(value: Yaml, depth: number, key?: string): Written {
  const data = value as Value;
  if (isList(data) && data.some((item) => isObject(item) || isList(item))) {
    const body = data.flatMap((item) => [...commentLines(item), ...itemLines(written(item, depth + 1))]);
    return { flow: () => '', isList: true, body };
  }
  if (!isObject(data)) return write(data, usualIndentation);
  const fields = fieldsOf(data);
  if (fields.length === 0 || (key !== undefined && depth > 1 && isSmall(fields))) {
    const { flow } = write(Object.fromEntries(fields) as Value, usualIndentation);
    return { flow, head: flow(), body: [] };
  }
  const isSpaced = depth === 0 || (depth === 1 && (key === 'flows' || key === 'tests'));
  const body = fields.flatMap(([name, field], index) => [
    ...(isSpaced && index > 0 ? [''] : []),
    ...commentLines(field),
    ...entryLines(name, written(field, depth + 1, name), usualIndentation),
  ]);
  return { flow: () => '', body };
}

function fieldsOf(fields: YamlFields): [string, Yaml][] {
  return Object.entries(fields).filter((entry): entry is [string, Yaml] => entry[1] !== undefined);
}

function isSmall(fields: readonly [string, Yaml][]): boolean {
  const isWord = (value: Yaml) =>
    typeof value === 'string' ? /^[\w./-]+$/.test(value) : value === null || typeof value !== 'object';
  return fields.every(([name, value]) => isWord(name) && isWord(value)) && fields.join().length <= 56;
}

function commentLines(value: Yaml): string[] {
  const text = isObject(value as Value) ? (value as YamlFields)[comment] : undefined;
  if (!text) return [];
  const line = new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'g');
  return text
    .split('\n')
    .flatMap((paragraph) => paragraph.replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ').match(line) ?? [])
    .map((each) => `# ${each.trimEnd()}`);
}
