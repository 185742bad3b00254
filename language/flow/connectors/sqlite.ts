import { text } from '../shape.ts';
import { connectorType } from './connector-type.ts';

export const init = text('SQL to run at each start, such as `create table if not exists …`.', { verbatim: true });

export const sqliteConnector = connectorType(
  'sql',
  'An embedded SQLite database.',
  { file: text("The database file, from the project's folder. Default: one in the data folder."), init },
  '{ type: sqlite }',
);
