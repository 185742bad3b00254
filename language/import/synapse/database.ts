import { call, field, interpolated, template, valueOf } from '../bus/code.ts';
import { Untranslatable } from '../bus/element.ts';
import type { Step } from '../bus/prune.ts';
import { databaseAt } from '../bus/systems.ts';
import { valueIn } from './expressions.ts';
import type { Mediator } from './flow.ts';
import { setting, variableFor } from './properties.ts';

const numeric = /^(?:NUMERIC|DECIMAL|TINYINT|SMALLINT|INTEGER|BIGINT|REAL|FLOAT|DOUBLE)$/;

/** `dblookup` and `dbreport`. */
export const statements: Mediator = (flow, element) => {
  const { config } = flow;
  const pool = element.child('connection')?.settle().child('pool');
  const [url, user, password, source] = ['url', 'user', 'password', 'dsName'].map((name) => pool?.child(name)?.text);
  const found = url ? databaseAt(url) : undefined;
  const server = found && {
    ...found,
    ...(user && { username: setting(config, user) }),
    ...(password && { password: setting(config, password) }),
  };
  const connector = config.systems.database(
    element,
    source ?? `the ${/^jdbc:(\w+)/.exec(url ?? '')?.[1] ?? 'named'} database`,
    server,
  );
  element.get('useTransaction');
  return element.all('statement').map((statement): Step => {
    const values = statement.all('parameter').map((each) => {
      const value = valueIn(flow, each);
      return numeric.test(each.get('type') ?? '') ? call('number', 'number', value) : value;
    });
    const parts = interpolated(statement.child('sql')?.text ?? '', /'[^']*'|\?/g, ([found]) => {
      if (found === '?' && values.length === 0) throw new Untranslatable('too few parameters');
      return found === '?' ? values.shift()! : found;
    });
    const results = statement.all('result');
    const id = results.length > 0 ? config.names.take('found') : undefined;
    const row = { code: `${id}.rows[0]` };
    const set = results.map((each) => {
      const column = each.required('column');
      const value = /^\d+$/.test(column) ? `values(${row.code} ?? {})[${Number(column) - 1}]` : field(row, column).code;
      return [variableFor(flow, each.required('name')), valueOf(value)];
    });
    return {
      id,
      sql: connector ? { connector, query: template(parts) } : template(parts),
      set: id ? Object.fromEntries(set) : undefined,
    };
  });
};
