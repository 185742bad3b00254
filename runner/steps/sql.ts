import { compileSql } from '../../language/expression/compile.ts';
import { partsOf } from '../../language/flow/template.ts';
import { andThen } from '../engine/maybe-promise.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { query } from '../engine/transaction.ts';
import { flushesOf } from './sql-flushes.ts';
import { isOwnRun, neverWrites } from './sql-reading.ts';

export const compile: CompileWork<'sql'> = async (fields, context, step) => {
  const { generation } = context;
  const database = await generation.connector('sql', fields.connector);
  const statementOf = compileSql(partsOf(fields.query), context.resolve);
  // An SQLite transaction holds the one writer's turn, which a run that never writes has no use for.
  const needsNoTurn =
    generation.project.connectors.get(fields.connector)?.type === 'sqlite' && neverWrites(step, generation.project);
  const send = context.io(step, ({ statement = [] }, frame) =>
    needsNoTurn && isOwnRun(frame)
      ? database.query(statement, { cancellation: frame.cancellation, suspended: [] })
      : query(frame, database, statement, flushesOf(frame)),
  );
  return (frame) =>
    andThen(send({ statement: statementOf(frame) }, frame), ({ rows = [], count = rows.length }) => ({ rows, count }));
};
