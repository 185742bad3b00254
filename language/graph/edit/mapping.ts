import { compileExpression, compileText, type Resolve, type Scope } from '../../expression/compile.ts';
import { ExpressionError } from '../../expression/error.ts';
import { parseText } from '../../expression/parse.ts';
import { freeVariables } from '../../expression/syntax.ts';
import { typeOfValue, type Type } from '../../expression/types.ts';
import { FormatError } from '../../formats/error.ts';
import { parseJson } from '../../formats/json.ts';
import { parseXml } from '../../formats/xml-reader.ts';
import type { ParsedFile } from '../../project/parsed-file.ts';
import { paramsOf, type Project } from '../../project/project.ts';
import { variablesAt } from '../../rules/scope.ts';
import type { TextEdit } from '../../source/span.ts';
import { EditRefused, setValue } from '../../source/yaml-edit.ts';
import { childOf, nodeAt } from '../../source/yaml-path.ts';
import type { YamlNode } from '../../source/yaml-tree.ts';
import { fieldOf, objectOf } from '../../values/objects.ts';
import { compilePath, pathError } from '../../values/path.ts';
import { isList, isObject, type Value, type ValueObject } from '../../values/value.ts';
import type { Path } from '../graph.ts';
import { isBlank } from './declared.ts';
import { withDraft } from './draft.ts';
import { writeField } from './field-edits.ts';

export interface Mapping {
  readonly sources: readonly Source[];
  readonly targets: readonly MappedField[];
  /** The body as JSON. An expression that reads something with no sample is shown as it is written. */
  readonly preview: string;
  /** Why a sample could not be read, by its source. */
  readonly problems: Readonly<Record<string, string>>;
}

export interface Source {
  readonly name: string;
  readonly expression: string;
  readonly type: Type['kind'];
  readonly fields: readonly Source[];
  readonly takesSample: boolean;
}

export interface MappedField {
  readonly name: string;
  readonly path: Path;
  readonly depth: number;
  /** An object or list has none. */
  readonly text?: string;
}

/** Pasted JSON or XML, by the source that it is a sample of, such as `request.body`. */
export type Samples = Readonly<Record<string, string>>;

export function mappingAt(project: Project, file: ParsedFile, body: Path, samples: Samples): Mapping {
  const problems: Record<string, string> = {};
  const sampled = new Map<string, Value>();
  for (const [source, text] of Object.entries(samples)) {
    try {
      if (text.trim()) sampled.set(source, parseSample(text));
    } catch (error) {
      if (!(error instanceof EditRefused)) throw error;
      problems[source] = error.message;
    }
  }
  const draft = withDraft(project, file, body, '${a', '}');
  const variables = variablesAt(draft.project, draft.file, draft.offset).filter(({ isSet }) => isSet);
  const node = nodeAt(file.document.root, body);
  return {
    sources: variables.map(({ name, type }) => sourceOf(name, name, type, sampled)),
    targets: fieldsOf(node, body, 0),
    preview: JSON.stringify(previewOf(node, valuesOf(project, String(body[1]), sampled)), null, 2),
    problems,
  };
}

function sourceOf(name: string, expression: string, declared: Type, sampled: ReadonlyMap<string, Value>): Source {
  const sample = sampled.get(expression);
  const type = sample === undefined ? declared : typeOfValue(sample);
  const member = (key: string) => (/^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);
  const fields =
    type.kind === 'object'
      ? Object.entries(type.fields).map(([key, field]) => sourceOf(key, expression + member(key), field, sampled))
      : type.kind === 'list' && type.item.kind === 'object'
        ? [sourceOf('[0]', `${expression}[0]`, type.item, sampled)]
        : [];
  const takesSample =
    /^\w+\.(body|rows|results)$/.test(expression) ||
    (name === expression && !('fields' in declared && Object.keys(declared.fields).length));
  return { name, expression, type: type.kind, fields, takesSample };
}

function fieldsOf(node: YamlNode | undefined, path: Path, depth: number): MappedField[] {
  const step = path.at(-1);
  const own = { name: typeof step === 'number' ? `[${step}]` : String(step), path, depth };
  if (!node || node.kind === 'scalar') return [{ ...own, text: String(node?.value ?? '') }];
  const keys = node.kind === 'list' ? [...node.items.keys()] : node.entries.map(({ name }) => name);
  return [own, ...keys.flatMap((key) => fieldsOf(childOf(node, key), [...path, key], depth + 1))];
}

/** The variables that the samples give a value to. The flow's params are read from the sample of the request. */
function valuesOf(project: Project, flowName: string, sampled: ReadonlyMap<string, Value>): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const [name, { value }] of project.constants) if (value.kind === 'constant') values.set(name, value.value);
  const [flow, request] = [project.flows.get(flowName), sampled.get('request.body')];
  for (const { name, value } of flow && request !== undefined ? paramsOf(flow, project) : []) {
    const path = value.path ?? name;
    const read = (value.from ?? 'body') === 'body' && !pathError(path) ? compilePath(path)(request!) : null;
    if (read !== null) values.set(name, read);
  }
  for (const [source, value] of sampled) {
    const [name = '', field] = source.split('.');
    values.set(name, field === undefined ? value : { ...(values.get(name) as ValueObject), [field]: value });
  }
  return values;
}

function previewOf(node: YamlNode | undefined, values: ReadonlyMap<string, Value>): Value {
  if (node?.kind === 'list') return node.items.map((item) => previewOf(item, values));
  if (node?.kind === 'map') return objectOf(node.entries.map(({ name, value }) => [name, previewOf(value, values)]));
  if (typeof node?.value !== 'string') return node?.value ?? null;
  const { parts, errors } = parseText(node.value);
  const expressions = parts.filter((part) => typeof part !== 'string');
  if (errors.length > 0 || expressions.flatMap(freeVariables).some(({ name }) => !values.has(name))) return node.value;
  const resolve: Resolve<Scope> = (name) => ({ read: () => values.get(name) ?? null });
  const [whole] = parts.length === 1 ? expressions : [];
  try {
    return (whole ? compileExpression(whole, resolve) : compileText(parts, resolve))({ now: Date.now });
  } catch (error) {
    if (error instanceof ExpressionError) return `⚠ ${error.message}`;
    throw error;
  }
}

/** Adds the fields of a sample that a body lacks, each empty. Those that it has are left as they are. */
export function adoptSample(file: ParsedFile, body: Path, text: string): TextEdit[] {
  const sample = parseSample(text);
  const node = nodeAt(file.document.root, body);
  if (!isObject(sample) && !isList(sample)) throw new EditRefused('The sample has no fields.');
  if (isBlank(node) || (node?.kind === 'scalar' && node.value === '')) return writeField(file, body, emptied(sample));
  if (node?.kind !== (isList(sample) ? 'list' : 'map')) {
    throw new EditRefused('The body has another form than the sample. Empty it first.');
  }
  return missingFrom(file, body, node, sample);
}

function missingFrom(file: ParsedFile, path: Path, node: YamlNode, sample: Value): TextEdit[] {
  if (node.kind !== 'map' || !isObject(sample)) return [];
  if (node.entries.length === 0) return setValue(file.document, path, emptied(sample));
  const keys = Object.keys(sample);
  // Inner objects first: where two additions meet at the end of a line, the inner one must come first.
  return [
    ...keys.flatMap((key) => {
      const child = childOf(node, key);
      return child ? missingFrom(file, [...path, key], child, fieldOf(sample, key)) : [];
    }),
    ...keys
      .filter((key) => !childOf(node, key))
      .flatMap((key) => setValue(file.document, [...path, key], emptied(fieldOf(sample, key)))),
  ];
}

function emptied(sample: Value): Value {
  if (isList(sample)) return sample.length > 0 && isObject(sample[0]) ? [emptied(sample[0])] : null;
  return isObject(sample) ? objectOf(Object.entries(sample).map(([key, value]) => [key, emptied(value)])) : null;
}

function parseSample(text: string): Value {
  try {
    return text.trimStart().startsWith('<') ? parseXml(text.trim()) : parseJson(text);
  } catch (error) {
    throw error instanceof FormatError ? new EditRefused(error.message) : error;
  }
}
