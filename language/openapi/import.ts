import { httpMethods } from '../flow/steps/http.ts';
import { Draft } from '../import/draft.ts';
import { Names } from '../import/names.ts';
import { ImportError, type Imported, type SourceText } from '../import/result.ts';
import { literal } from '../import/yaml.ts';
import { callingFlow, servingFlow } from './operation-flows.ts';
import { baseUrlOf, operationsOf, type Operation } from './operations.ts';
import { authFor } from './security.ts';
import { Documents, type Part } from './specification.ts';

/** OpenAPI 3 or Swagger 2, as flows that serve it or, with the flag `client`, as a connector with flows that call it. */
export function importOpenApi(
  sources: readonly SourceText[],
  projectName: string,
  flags: ReadonlySet<string>,
): Imported {
  const documents = new Documents(sources);
  const translation = new Translation(!flags.has('client'));
  for (const root of documents.specifications) translation.add(root);
  const { draft } = translation;
  for (const [reference, file] of documents.missing) {
    draft.note(file, `The $ref ${reference} is not among the files given, so nothing is checked against it.`);
  }
  const imported = draft.finish(projectName, `Imported from ${sources.map(({ name }) => name).join(', ')}.`);
  if (imported.flows === 0) throw new ImportError(`${sources[0]?.name} describes no operation under "paths".`);
  return imported;
}

class Translation {
  readonly draft = new Draft();
  readonly #isServing: boolean;
  readonly #flowNames = new Names();
  readonly #settingNames = new Names(['api', 'broker', 'db', 'none']);
  readonly #routes = new Set<string>();

  constructor(isServing: boolean) {
    this.#isServing = isServing;
  }

  add(root: Part): void {
    const title = root.get('info').text('title') ?? 'service';
    const base = baseUrlOf(root);
    const basePath = base.replace(/^(\w+:)?\/\/[^/]*/, '').replace(/\/$/, '');
    for (const operation of operationsOf(root)) {
      if (!this.#canTake(root, operation, basePath)) continue;
      const auth = this.#authOf(root, operation);
      const flow = this.#isServing
        ? servingFlow(operation, auth, basePath)
        : callingFlow(operation, this.#connectorOf(root, title, base, auth));
      this.draft.addFlow(operation.group ?? title, this.#flowNames.take(operation.title, 'operation'), flow);
    }
    if (this.#isServing)
      this.draft.note(
        root.file,
        'Params check the top-level fields of a JSON or form body. Deeper ones, and XML, are not checked.',
      );
    if (root.get('webhooks').exists) this.draft.note(root.file, 'Its webhooks were left out.');
  }

  #canTake({ file }: Part, { method, path, parameters }: Operation, basePath: string): boolean {
    const note = (text: string) => this.draft.note(file, `${method} ${path} ${text}`);
    const route = `${method} ${basePath}${path.replace(/\{[^{}]*\}/g, '{}').replace(/\/$/, '')}`;
    if (parameters.some(({ place }) => place === 'cookie'))
      note('has cookie parameters, which you must take from the Cookie header yourself.');
    const obstacle = httpMethods.some((known) => known === method)
      ? this.#whyNotServed(route, path)
      : 'Millrace has no such method';
    this.#routes.add(route);
    if (obstacle) note(`was left out: ${obstacle}.`);
    return !obstacle;
  }

  #whyNotServed(route: string, path: string): string | undefined {
    if (!this.#isServing) return undefined;
    if (this.#routes.has(route)) return 'an earlier operation has the same route';
    if (/(\{[^{}]*\}).*\1/.test(path)) return 'its path has one parameter twice';
    return /[?#*]|\/:/.test(path) ? 'a route cannot hold ?, # or *' : undefined;
  }

  #authOf(root: Part, { security, method, path }: Operation): string | undefined {
    // An empty alternative makes signing in optional.
    if (security.some((schemes) => schemes.length === 0)) return undefined;
    const [scheme, ...others] = security.flat();
    if (scheme === undefined) return undefined;
    if (others.length > 0)
      this.draft.note(root.file, `${method} ${path} uses ${scheme} alone, not ${others.join(' or ')}.`);
    const name = this.#settingNames.for(`auth ${root.file} ${scheme}`, scheme, 'auth');
    this.draft.auth[name] ??= authFor(root, scheme, name, this.draft, this.#isServing);
    return name;
  }

  /** A connector has one way to sign in, so an API that has several gets one for each. */
  #connectorOf({ file }: Part, title: string, base: string, auth: string | undefined): string {
    const name = this.#settingNames.for(
      `connector ${file} ${auth}`,
      title.split(/\s+/).slice(0, 3).join(' '),
      'service',
    );
    const isWhole = /^https?:\/\/./.test(base) && URL.canParse(base);
    if (!isWhole) this.draft.note(file, `It names no host. Set the url of the connector ${name}.`);
    this.draft.connectors[name] ??= {
      type: 'http',
      url: literal(isWhole ? base : `http://localhost${base.startsWith('/') ? base : ''}`),
      auth,
    };
    return name;
  }
}
