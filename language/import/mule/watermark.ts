import { call, termOf, textTerm, valueOf, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import type { MuleFlow } from './app.ts';
import { expressionOf, partsOf } from './mel.ts';

const selectors = new Map<string, (values: Term) => Term>([
  ['MAX', (values) => call('max', undefined, values)],
  ['MIN', (values) => call('min', undefined, values)],
  ['FIRST', ({ code }) => ({ code: `${code}[0]` })],
  ['LAST', ({ code }) => ({ code: `reverse(${code})[0]` })],
]);

/** How far a poll has got. It is kept as JSON in a database of its own, so it outlives a restart with its type. */
export class Watermark {
  readonly #element: Element;
  readonly #name: string;
  #polled: string | undefined;

  constructor(element: Element) {
    this.#element = element;
    this.#name = element.required('variable');
  }

  /** Wraps the steps that poll. */
  around(flow: MuleFlow, poll: () => Step[]): Step[] {
    const element = this.#element;
    const id = flow.app.names.take('stored watermark');
    const first = termOf(partsOf(flow, element, element.required('default-expression')));
    const steps = [
      { id, sql: this.#sql(flow, `select value from watermarks where name = ${this.#key}`) },
      flow.setVariable(this.#name, [{ code: `fromJson(${id}.rows[0].value) ?? (${first.code})`, rank: 0 }]),
      ...poll(),
    ];
    if (element.get('selector') === undefined) return steps;
    this.#polled = flow.app.names.take('polled');
    return [...steps, { set: { [this.#polled]: valueOf(flow.slot('body')) } }];
  }

  /** The steps for the end of a run. A null leaves the watermark where it is. */
  store(flow: MuleFlow): Step[] {
    const next = flow.app.names.take('next watermark');
    const query = `insert or replace into watermarks values (${this.#key}, \${toJson(${next})})`;
    return [
      { set: { [next]: valueOf(this.#next(flow).code) } },
      { when: `${next} != null`, sql: this.#sql(flow, query) },
    ];
  }

  #next(flow: MuleFlow): Term {
    const element = this.#element;
    const [update, selector] = [element.get('update-expression'), element.get('selector')];
    if (selector === undefined)
      return update ? expressionOf(flow, element, update) : { code: flow.app.variable(this.#name) };
    const select = selectors.get(selector);
    if (!select || !this.#polled) throw new Untranslatable(`the selector ${selector}`);
    const item = flow.app.names.take('item');
    const { result } = flow.aside(
      () => [flow.point({ payload: item, body: item })],
      () => expressionOf(flow, element, element.required('selector-expression')),
    );
    return select({ code: `map(list(${this.#polled}), ${item} => ${result!.code})` });
  }

  get #key(): string {
    return `\${${textTerm(this.#name).code}}`;
  }

  #sql({ app }: MuleFlow, query: string) {
    const init = 'create table if not exists watermarks (name text primary key, value text)';
    return { connector: app.systems.ownDatabase('watermarks', init), query };
  }
}
