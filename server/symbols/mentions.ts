import { childrenOf, type Expression, type ExpressionOf } from '../../language/expression/syntax.ts';
import { flow, type Flow } from '../../language/flow/flow.ts';
import { enclosing, nodeOf, type ModelNode } from '../../language/flow/model.ts';
import { placeOfParam } from '../../language/flow/params.ts';
import type { ExpressionSite, NameSite, Site } from '../../language/flow/read.ts';
import type { NameRole } from '../../language/flow/shape.ts';
import { capturesOf } from '../../language/flow/triggers/http.ts';
import { flowsIn, testsIn, type ParsedFile } from '../../language/project/parsed-file.ts';
import { queueAt } from '../../language/rules/model/queues.ts';
import { spanInScalar } from '../../language/source/scalar-offsets.ts';
import { touches, type Span } from '../../language/source/span.ts';

/** Beside the roles that fields declare: a `{name}` of an HTTP path, a name before `=>`, and a read of a variable. */
export type Role = NameRole | { readonly declares: 'capture' | 'local' } | { readonly uses: 'variable' | 'local' };

/** One place where a name is written. Its span is the name alone, without quotes. */
export interface Mention extends Site, Span {
  readonly name: string;
  readonly role: Role;
  readonly file: ParsedFile;
  /** The flow that it stands in. */
  readonly flow: Flow | undefined;
  /** For a local, the `x => …` that declares it. */
  readonly lambda?: Expression;
  /** It is both key and value, as in `${{ id }}`. */
  readonly isShorthand?: boolean;
}

export interface Mentions {
  readonly all: readonly Mention[];
  readonly byName: ReadonlyMap<string, readonly Mention[]>;
  /** The first declaration of each name in each flow. */
  readonly declared: ReadonlyMap<Flow, ReadonlyMap<string, Mention>>;
}

export const kindOfRole = (role: Role) => ('declares' in role ? role.declares : role.uses);
export const isDeclaration = ({ role }: Mention) => 'declares' in role;

const known = new WeakMap<ParsedFile, Mentions>();

export function mentionsIn(file: ParsedFile): Mentions {
  const mentions = known.get(file) ?? indexed(new Collector(file).collect());
  known.set(file, mentions);
  return mentions;
}

export function mentionAt(file: ParsedFile, offset: number): Mention | undefined {
  return mentionsIn(file).all.find((mention) => touches(mention, offset));
}

function indexed(all: readonly Mention[]): Mentions {
  const declared = new Map<Flow, Map<string, Mention>>();
  for (const mention of all) {
    if (!mention.flow || !isDeclaration(mention) || mention.lambda) continue;
    const names = declared.get(mention.flow) ?? new Map<string, Mention>();
    declared.set(mention.flow, names);
    if (!names.has(mention.name)) names.set(mention.name, mention);
  }
  return { all, byName: Map.groupBy(all, ({ name }) => name), declared };
}

class Collector {
  readonly #file: ParsedFile;
  readonly #found: Mention[] = [];

  constructor(file: ParsedFile) {
    this.#file = file;
  }

  collect(): Mention[] {
    const file = this.#file;
    for (const site of file.names) this.#name(site);
    for (const site of file.expressions) for (const each of site.expressions) this.#expression(site, each, []);
    for (const { value } of flowsIn(file)) this.#captures(value);
    for (const { value: test } of testsIn(file)) {
      this.#keys(test.expect, 'variables');
      for (const request of test.requests ?? [test.request]) this.#keys(request, 'path');
    }
    return this.#found.sort((a, b) => a.start - b.start);
  }

  #add({ owner, field, node }: Site, name: string, at: number, role: Role, extra?: Partial<Mention>): void {
    const file = this.#file;
    const { start, end } = spanInScalar(file.text, node, { start: at, end: at + name.length });
    if (end > start)
      this.#found.push({ owner, field, node, name, role, file, flow: enclosing(owner, flow), start, end, ...extra });
  }

  #name(site: NameSite): void {
    this.#add(site, 'to' in site.role ? queueAt(site).queue : site.name, 0, site.role);
  }

  #expression(
    site: ExpressionSite,
    expression: Expression,
    lambdas: ExpressionOf<'lambda'>[],
    parent?: Expression,
  ): void {
    if (expression.kind === 'variable') {
      const { name, start } = expression;
      const lambda = lambdas.findLast(({ params }) => params.includes(name));
      const isShorthand = parent?.kind === 'object' && parent.entries.some(({ key }) => key.start === start);
      return this.#add(
        site,
        name,
        start,
        { uses: lambda ? 'local' : 'variable' },
        { isShorthand, ...(lambda && { lambda }) },
      );
    }
    if (expression.kind === 'lambda') {
      const head = String(site.node.value).slice(expression.start, expression.body.start);
      for (const { 0: name, index } of head.matchAll(/[\p{ID_Continue}$]+/gu)) {
        this.#add(site, name, expression.start + index, { declares: 'local' }, { lambda: expression });
      }
    }
    if (expression.kind === 'binary' && pathOf(expression.left) === 'error.step') {
      for (const id of expression.right.kind === 'list' ? expression.right.items : [expression.right]) {
        if (id.kind === 'literal' && typeof id.value === 'string')
          this.#add(site, id.value, id.start + 1, { uses: 'step' });
      }
    }
    const inner = expression.kind === 'lambda' ? [...lambdas, expression] : lambdas;
    for (const child of childrenOf(expression)) this.#expression(site, child, inner, expression);
  }

  #captures({ trigger, params = [] }: Flow): void {
    const path = trigger?.http && scalarSite(trigger.http, 'path');
    const text = String(path?.node.value);
    if (!path) return;
    const names = capturesOf(text);
    for (const name of names) {
      const at = Math.max(text.indexOf(`{${name}}`), text.indexOf(`{${name}*}`));
      this.#add(path, name, at + 1, { declares: 'capture' });
    }
    for (const param of params) {
      const site = placeOfParam(param, names) === 'path' ? scalarSite(param.value, 'path') : undefined;
      const captured = names.find((name) => name === param.value.path);
      if (site && captured) this.#add(site, captured, 0, { uses: 'variable' });
    }
  }

  #keys(owner: ModelNode | undefined, field: string): void {
    const map = owner && nodeOf(owner, field);
    if (!owner || map?.kind !== 'map') return;
    for (const { name, key } of map.entries) this.#add({ owner, field, node: key }, name, 0, { uses: 'variable' });
  }
}

function scalarSite(owner: ModelNode, field: string): Site | undefined {
  const node = nodeOf(owner, field);
  return node?.kind === 'scalar' ? { owner, field, node } : undefined;
}

/** Such as `charge.body`, if the expression is just names. */
export function pathOf(expression: Expression): string | undefined {
  if (expression.kind === 'variable') return expression.name;
  if (expression.kind !== 'member' || expression.property.kind !== 'literal') return undefined;
  const object = pathOf(expression.object);
  return object && `${object}.${expression.property.value}`;
}
