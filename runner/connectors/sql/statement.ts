import type { SqlPart } from '../../../language/expression/compile.ts';
import { limits } from '../../../language/limits.ts';
import { isList, type Value, type ValueList } from '../../../language/values/value.ts';
import { downstreamFailure, type Failure } from '../../engine/failure.ts';
import type { Dialect, Statement } from './session.ts';

const opensList = /\bin\s*\(\s*$/i;
const insideList = /\bin\s*\([^()]*,\s*$/i;
const leadingComments = /^(?:[\s(]|--.*|\/\*[\s\S]*?\*\/)*/;
const steersTransaction =
  /^(?:begin(?!\s+not\s+atomic)|start\s+transaction|commit|end|rollback|abort|savepoint|release)\b/i;
const mentionsWrite = /\b(?:insert|update|delete|replace\s+into)\b/i;

/** A statement that was never sent. */
export function refused(detail: string): Failure {
  return downstreamFailure('sql', detail, { sent: false });
}

export function renderStatement(parts: readonly SqlPart[], dialect: Dialect): Statement {
  const parameters: Value[] = [];
  const bind = (value: Value) => dialect.placeholder(parameters.push(value));
  const expand = (list: ValueList): string =>
    list.map((item) => (isList(item) ? `(${expand(item)})` : bind(item))).join(', ');
  let text = '';
  for (const part of parts) {
    if (typeof part === 'string') text += part;
    else if ('identifier' in part) text += dialect.quote(part.identifier);
    else if (!isList(part.parameter)) text += bind(part.parameter);
    else if (part.parameter.length === 0 && opensList.test(text)) text = dialect.emptyList(text);
    else if (!opensList.test(text) && !insideList.test(text)) text += bind(part.parameter);
    else text = part.parameter.length > 0 ? text + expand(part.parameter) : text.replace(/,\s*$/, '');
  }
  if (startsWith(text, steersTransaction))
    throw refused('An `sql` step cannot begin or end a transaction. Use `transaction:` on the step or the flow.');
  const most = limits.sqlParameters.value;
  if (parameters.length > most)
    throw refused(`A statement takes at most ${most} values, not ${parameters.length}. Split the list.`);
  return { text, parameters };
}

/** Whether the statement's first words match a pattern that starts with `^`. */
export function startsWith(text: string, words: RegExp): boolean {
  return words.test(text.replace(leadingComments, ''));
}

/** Errs towards saying no. */
export function onlyReads(text: string): boolean {
  return (
    startsWith(text, /^(?:select|values|explain)\b/i) || (startsWith(text, /^with\b/i) && !mentionsWrite.test(text))
  );
}
