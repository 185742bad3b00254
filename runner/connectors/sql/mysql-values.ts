import mysql, { type FieldPacket, type TypedParameterValue } from 'mysql2';
import { parseJson } from '../../../language/formats/json.ts';
import { Bytes, isNumber, toText, type Value } from '../../../language/values/value.ts';
import { exactNumber, isoTimestamp, type Column } from './columns.ts';
import { refused } from './statement.ts';

const { TypedParameter, Types } = mysql;

const mostDigits = 65;
const zonedTime = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(\.\d+)?)?(?:Z|[+-]\d\d:\d\d)$/;

/** mysql2 sends a JavaScript number as a DOUBLE, which would make the server's arithmetic inexact. */
export function toParameter(value: Value): TypedParameterValue | Buffer | string | boolean | null {
  if (value === null || typeof value === 'boolean') return value;
  if (value instanceof Bytes) return value.data;
  if (!isNumber(value)) return toText(value);
  if (Number.isSafeInteger(value)) return TypedParameter.BIGINT(value as number);
  const spelling = String(value);
  if (spelling.replace(/\D/g, '').length > mostDigits)
    throw refused(`MySQL holds numbers of at most ${mostDigits} digits. Round this one, or pass it as text(…).`);
  return TypedParameter.NEWDECIMAL(spelling);
}

/** The server takes no zone in a date. This gives the parameters with the one that it complained of in UTC. */
export function withUtcDate(parameters: readonly Value[], complaint: string): readonly Value[] | undefined {
  const index = parameters.findIndex(
    (value) => typeof value === 'string' && zonedTime.test(value) && complaint.includes(`'${value}'`),
  );
  const text = String(parameters[index]);
  const utc = new Date(text).toJSON() as string | null;
  if (!utc) return undefined;
  return parameters.with(index, `${utc.slice(0, 19)}${zonedTime.exec(text)?.[1] ?? ''}`);
}

export function columnOf(field: FieldPacket): Column<unknown> {
  return { name: field.name, read: readerOf(field) };
}

function readerOf({ columnType, extendedFormat }: FieldPacket): (cell: unknown) => Value {
  if (columnType === Types.JSON || extendedFormat === 'json') return (cell) => parseJson(String(cell));
  switch (columnType) {
    case Types.DECIMAL:
    case Types.NEWDECIMAL:
    case Types.LONGLONG:
      return (cell) => exactNumber(String(cell));
    case Types.FLOAT:
      return (cell) => shortestFloat(cell as number);
    case Types.DATETIME:
      return (cell) => isoTimestamp(String(cell));
    case Types.TIMESTAMP:
      return (cell) => `${isoTimestamp(String(cell))}Z`;
    case Types.BIT:
      return (cell) => exactNumber(String(BigInt(`0x${(cell as Buffer).toString('hex')}`)));
    default:
      return (cell) => (Buffer.isBuffer(cell) ? new Bytes(cell) : (cell as Value));
  }
}

/** 0.1, and not the 0.10000000149011612 that its 32 bits widen to. */
function shortestFloat(float: number): number {
  for (let digits = 1; ; digits++) {
    const shorter = Number(float.toPrecision(digits));
    if (Math.fround(shorter) === float) return shorter;
  }
}
