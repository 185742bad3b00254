import { call, template, termOf, type Parts, type Term } from '../bus/code.ts';
import { Untranslatable, type Element } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { databaseAt, type Server } from '../bus/systems.ts';
import { titleOf, type App, type MuleFlow } from './app.ts';
import { beanProperty } from './brokers.ts';
import { transactionOf, type Endpoint } from './endpoint.ts';
import { partsOf } from './mel.ts';
import { enriching } from './message.ts';

function serverOf(app: App, config: Element): Server | undefined {
  const source = app.find(config.get('dataSource-ref')) ?? config;
  const written = (...names: string[]) =>
    names.map((name) => source.get(name) ?? beanProperty(source, name)).find(Boolean);
  const setting = (text: string | undefined) => text && template(app.parts(source, text));
  written('driverClassName', 'driverName', 'class');
  const url = written('url', 'jdbcUrl');
  const [username, password] = [setting(written('user', 'username')), setting(written('password'))];
  if (url === undefined && source.name === 'mysql-config') {
    const port = setting(written('port'));
    return {
      type: 'mysql',
      url: `mysql://${setting(written('host')) ?? 'localhost'}${port ? `:${port}` : ''}/${setting(written('database')) ?? ''}`,
      username,
      password,
    };
  }
  const server = databaseAt(app.resolved(url ?? ''));
  return (
    server && {
      type: server.type,
      url: setting(server.url)!,
      username: username ?? server.username,
      password: password ?? server.password,
    }
  );
}

/** A statement in which every value is bound, also those that the original pasted into its text. */
function statement(flow: MuleFlow, at: Element, text: string, params = new Map<string, Term>()): string {
  const terms: Term[] = [];
  // Each expression is one private character, so that its own quotes do not count as SQL's.
  const mark = (term: Term) => String.fromCharCode(0xe000 + terms.push(term) - 1);
  const unmarked = (piece: string): Parts =>
    piece.split(/([\ue000-\uf8ff])/).map((each, index) => (index % 2 ? terms[each.charCodeAt(0) - 0xe000]! : each));
  if (/[\ue000-\uf8ff]/.test(text)) throw new Untranslatable('a private-use character');
  const marked = partsOf(flow, at, flow.app.resolved(text).replace(/;\s*$/, ''))
    .map((part) => (typeof part === 'string' ? part : mark(part)))
    .join('');
  const bound = marked.replace(
    /'(?:[^']|'')*'|--.*|(?<!:):(\w+)|[\ue000-\uf8ff]/g,
    (found, name: string | undefined, offset: number) => {
      if (name) return params.has(name) ? mark(params.get(name)!) : found;
      if (!/[\ue000-\uf8ff]/.test(found) || found.startsWith('--')) return found;
      if (found.length > 1) return mark(termOf(unmarked(found.slice(1, -1).replaceAll("''", "'"))));
      const before = marked.slice(0, offset);
      if (/\b(?:from|into|update|join|table)\s+$/i.test(before))
        return mark(call('identifier', undefined, termOf(unmarked(found))));
      if (/(?:[=<>(,+*/|-]|\b(?:like|limit|offset|between|and|select|then|else))\s*$/i.test(before)) return found;
      throw new Untranslatable('SQL that an expression builds');
    },
  );
  return template(unmarked(bound.replace(/\n\s+/g, '\n')));
}

function sql(flow: MuleFlow, at: Element, config: Element, query: string, more: Step): Step[] {
  const { app } = flow;
  const connector = app.systems.database(
    config,
    config.get('name') ?? config.get('config-ref') ?? 'database',
    serverOf(app, config),
  );
  const isSelect = at.name === 'select' || /^\s*select\b/i.test(query);
  const id = app.names.take(titleOf(at)?.replace(/^Database$/, '') || (isSelect ? 'selected' : 'changed'), 'sql');
  const step = { id, sql: connector ? { connector, query } : query, ...more };
  // The older transport leaves the payload as it is after a change.
  if (!isSelect && at.name.endsWith('endpoint')) return [{ ...step, id: undefined }];
  const result = `${id}.${isSelect ? 'rows' : 'count'}`;
  return [step, flow.point({ payload: result, body: result, contentType: 'null' })];
}

/** `db:select`, `db:insert` and the like. */
export function dbOperation(flow: MuleFlow, element: Element): Step[] {
  const { app } = flow;
  if (element.is('bulkMode')) throw new Untranslatable('bulkMode');
  element.get('streaming');
  const config = app.find(element.get('config-ref')) ?? element;
  const ref = element.child('template-query-ref');
  const owner = ref ? app.need(ref.required('name')) : element;
  const query = owner.child('parameterized-query', 'dynamic-query');
  if (!query?.text) throw new Untranslatable('no statement in the file');
  const transaction = transactionOf(flow, element.get('transactionalAction'));
  return enriching(flow, element, () => {
    const params = [...owner.all('in-param'), ...element.all('in-param')].map((param) => {
      param.get('type');
      return [
        param.required('name'),
        termOf(partsOf(flow, param, param.get('value') ?? param.required('defaultValue'))),
      ] as const;
    });
    return sql(flow, element, config, statement(flow, query, query.text, new Map(params)), { transaction });
  });
}

export function jdbcEndpoint(flow: MuleFlow, endpoint: Endpoint): Step[] {
  const { element, connector } = endpoint;
  const query = [element, connector]
    .flatMap((each) => each?.all('query') ?? [])
    .find((each) => each.get('key') === endpoint.get('queryKey'));
  if (!connector || !query) throw new Untranslatable('a query or connector that is in none of the files');
  for (const known of ['exchange-pattern', 'queryTimeout']) endpoint.get(known);
  const text = query.get('value') ?? query.text;
  return sql(flow, element, connector, statement(flow, query, text), {
    transaction: transactionOf(flow, endpoint.transactionAction),
  });
}
