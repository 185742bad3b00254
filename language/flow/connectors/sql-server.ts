import { integer, required, text, withDefault } from '../shape.ts';
import { connectorType, credentialFields, tls } from './connector-type.ts';
import { init } from './sqlite.ts';

function sqlServer(description: string, type: string, url: string) {
  return connectorType(
    'sql',
    description,
    {
      url: required(text(`The server and the database, as in ${url}.`)),
      ...credentialFields,
      tls,
      maxConnections: withDefault(integer('How many connections may be open at a time.', { min: 1 }), 10),
      init,
    },
    `{ type: ${type}, url: "${url}" }`,
  );
}

export const mysqlConnector = sqlServer('A MySQL or MariaDB database.', 'mysql', 'mysql://localhost:3306/shop');
export const postgresConnector = sqlServer('A PostgreSQL database.', 'postgres', 'postgres://localhost:5432/shop');
