import { parseJson } from '../formats/json.ts';
import { ImportError, type SourceText } from '../import/result.ts';
import { Lines } from '../source/lines.ts';
import { parseYaml } from '../source/parse-yaml.ts';
import { valueOf } from '../source/yaml-value.ts';
import { asList, fieldOf } from '../values/objects.ts';
import { isList, isObject, toText, type Value } from '../values/value.ts';

/** A place in an OpenAPI or Swagger document. Going to a field follows any `$ref`, and what is missing is null. */
export class Part {
  readonly value: Value;
  readonly file: string;
  readonly #documents: Documents;

  constructor(documents: Documents, file: string, value: Value) {
    this.#documents = documents;
    this.file = file;
    this.value = value;
  }

  get(key: string): Part {
    return this.#inner(fieldOf(this.value, key));
  }

  /** A field as text, or undefined if it is missing or empty. */
  text(key: string): string | undefined {
    return toText(fieldOf(this.value, key)) || undefined;
  }

  /** A field as it is written. */
  raw(key: string): Value | undefined {
    return fieldOf(this.value, key) ?? undefined;
  }

  get exists(): boolean {
    return this.value !== null;
  }

  get entries(): [string, Part][] {
    return isObject(this.value) ? Object.keys(this.value).map((key) => [key, this.get(key)]) : [];
  }

  get items(): Part[] {
    return asList(this.value).map((item) => this.#inner(item));
  }

  #inner(start: Value): Part {
    let [file, value] = [this.file, start];
    for (const followed = new Set<Value>(); typeof fieldOf(value, '$ref') === 'string' && !followed.has(value);) {
      followed.add(value);
      [file, value] = this.#documents.follow(file, toText(fieldOf(value, '$ref')));
    }
    return new Part(this.#documents, file, value);
  }
}

/** The files that were given. A `$ref` may lead to another of them; nothing is ever fetched. */
export class Documents {
  readonly missing = new Map<string, string>();
  readonly #byName: ReadonlyMap<string, Value>;

  constructor(sources: readonly SourceText[]) {
    this.#byName = new Map(sources.map((source) => [source.name, parsed(source)]));
  }

  get specifications(): Part[] {
    const roots = Array.from(this.#byName, ([name, value]) => new Part(this, name, value));
    const found = roots.filter(
      (root) => root.text('openapi')?.startsWith('3') || root.text('swagger')?.startsWith('2'),
    );
    if (found.length > 0) return found;
    throw new ImportError(
      `${roots[0]?.file} is not an OpenAPI 3 or Swagger 2 document: it has no "openapi: 3.x" or "swagger: 2.0".`,
    );
  }

  follow(from: string, reference: string): [string, Value] {
    const [path = '', pointer = ''] = reference.split('#');
    const file = path.split('/').at(-1) || from;
    let value = this.#byName.get(file) ?? null;
    for (const step of pointer.split('/').slice(1)) {
      const key = step
        .replaceAll('%7B', '{')
        .replaceAll('%7D', '}')
        .replaceAll('%20', ' ')
        .replaceAll('~1', '/')
        .replaceAll('~0', '~');
      value = isList(value) ? (value[Number(key)] ?? null) : fieldOf(value, key);
    }
    if (value === null) this.missing.set(reference, from);
    return [file, value];
  }
}

function parsed({ name, text }: SourceText): Value {
  if (/^\s*</.test(text))
    throw new ImportError(`${name} is XML, not an OpenAPI document. Import it as mule or synapse.`);
  if (name.toLowerCase().endsWith('.json')) {
    try {
      return parseJson(text);
    } catch (error) {
      throw new ImportError(`${name}: ${(error as Error).message}`);
    }
  }
  const { root, problems } = parseYaml(text);
  const problem = problems.find(({ code }) => code === 'yaml-syntax');
  if (problem)
    throw new ImportError(`${name}:${new Lines(text).positionAt(problem.start).line + 1}: ${problem.message}`);
  return root ? valueOf(root) : null;
}
