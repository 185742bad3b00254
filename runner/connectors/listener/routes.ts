import createRouter, { type HTTPMethod } from 'find-my-way';
import { httpMethods } from '../../../language/flow/steps/http.ts';
import { objectOf } from '../../../language/values/objects.ts';
import type { ValueObject } from '../../../language/values/value.ts';
import { messageOf, SetupError } from '../../engine/failure.ts';
import { Refusal } from '../../http/refusal.ts';

export interface Route {
  readonly method: (typeof httpMethods)[number] | 'ANY';
  readonly path: string;
}

interface Stored<R> {
  readonly route: R;
  readonly names: readonly string[];
}

/** Stands for every method that only `ANY` takes. */
const otherMethod = 'TRACE';
const ignore = () => {};
const noCaptures = {};

/** Finds the route of a request. A fixed segment wins over a capture, and a named method over `ANY`. */
export class Routes<R extends Route> {
  readonly #router = createRouter({
    ignoreTrailingSlash: true,
    maxParamLength: Infinity,
    querystringParser: () => noCaptures,
    onBadUrl: ignore,
  });

  constructor(routes: readonly R[], commonPath = '') {
    const taken = new Set<string>();
    const add = (method: HTTPMethod, route: R) => {
      const { pattern, names } = patternOf(`/${commonPath}/${route.path}`);
      if (taken.has(method + pattern)) return;
      taken.add(method + pattern);
      try {
        this.#router.on(method, pattern, ignore, { route, names } satisfies Stored<R>);
      } catch (error) {
        throw new SetupError(`The path ${route.path} cannot be served: ${messageOf(error)}`);
      }
    };
    for (const route of routes) if (route.method !== 'ANY') add(route.method, route);
    for (const route of routes) if (route.method === 'GET') add('HEAD', route);
    for (const route of routes) {
      if (route.method === 'ANY') for (const method of [...httpMethods, otherMethod] as const) add(method, route);
    }
  }

  /** Throws a `Refusal` if there is none. The path is as it was sent, and each capture is decoded once. */
  find(method: string, path: string): { route: R; captures: ValueObject } {
    const found = this.#match(httpMethods.find((known) => known === method) ?? otherMethod, path);
    if (found) return found;
    const allow = httpMethods.filter((other) => this.#match(other, path)).join(', ');
    if (allow === '') throw new Refusal(404, 'NOT_FOUND', `Nothing is served at ${path}.`);
    throw new Refusal(405, 'METHOD_NOT_ALLOWED', `${path} takes ${allow}, not ${method}.`, { allow });
  }

  #match(method: HTTPMethod, path: string): { route: R; captures: ValueObject } | undefined {
    const found = this.#router.find(method, path);
    if (!found) return undefined;
    if (!found.store) throw new Refusal(400, 'INVALID_REQUEST', 'The path is not valid percent-encoded UTF-8.');
    const { route, names } = found.store as Stored<R>;
    if (names.length === 0) return { route, captures: noCaptures };
    const values = Object.values(found.params);
    if (values.includes('')) return undefined;
    return { route, captures: objectOf(names.map((name, index) => [name, values[index] ?? null])) };
  }
}

/** A path in find-my-way's notation. Captures are numbered, so that paths of the same shape have the same pattern. */
function patternOf(path: string): { pattern: string; names: string[] } {
  const names: string[] = [];
  const pattern = path
    .replace(/\/+/g, '/')
    .replace(/(?<=.)\/$/, '')
    .replaceAll(':', '::')
    .replace(/\{([^{}*]+)(\*?)\}(?=([^/]?))/g, (_, name: string, rest: string, next: string) => {
      names.push(name);
      return rest || `:p${names.length}${next ? '(.+)' : ''}`;
    });
  return { pattern, names };
}
