import { isUtf8 } from 'node:buffer';
import { isFlow, isStep } from '../../../language/flow/parts.ts';
import { objectOf } from '../../../language/values/objects.ts';
import { Bytes, isObject, type Value, type ValueObject } from '../../../language/values/value.ts';
import type { Failure } from '../../engine/failure.ts';
import type { Sent } from '../../engine/observer.ts';
import type { Outcome } from '../../engine/run-flow.ts';
import { readLike } from '../../testing/bodies.ts';
import type { Exchange, Moment, RunTrace } from '../trace.ts';

// What can be looked at of a run and of a step, by name. Nothing here is masked yet.

export type NamedValues = Record<string, Value | undefined>;

export async function valuesOfRun({ frame: { run }, outcome }: RunTrace): Promise<NamedValues> {
  const { bytes, method, path, query, headers, auth, message } = run.request;
  const request = { body: await readable(bytes), method, path, query, headers, auth, ...message };
  return { ...present({ Request: present(request) }), Response: outcome && (await responseOf(outcome)) };
}

export async function responseOf({ reply: { status, headers, body }, failure }: Outcome): Promise<ValueObject> {
  const error = failure && errorOf(failure);
  return present({ status, body: await readable(body), contentType: body?.contentType, headers, error });
}

export async function valuesOfStep(moment: Moment): Promise<NamedValues> {
  const { exchanges = [], attempts, result, failure, frame, state, variablesAfter = [], part } = moment;
  const before = new Map(frame.flow.slots.valuesIn(state));
  const changed = frame.flow.slots
    .valuesIn({ variables: variablesAfter })
    .filter(([name, value]) => before.get(name) !== value && !(isStep(part) && name === part.id));
  const latest = exchanges.at(-1);
  const tries = exchanges.length > 1 ? await Promise.all(exchanges.map(tryOf)) : [];
  // Of very many tries, the first ones and the latest are kept.
  const numberOf = (index: number) => (index === tries.length - 1 ? attempts : index + 1);
  return {
    Input: latest ? await inputOf(latest.sent) : isFlow(part) || before.size === 0 ? undefined : objectOf([...before]),
    ...Object.fromEntries(tries.map((value, index) => [`Try ${numberOf(index)}`, value])),
    Output: isObject(result) ? present({ ...result, bytes: undefined }, true) : result,
    Set: changed.length > 0 ? objectOf(changed) : undefined,
    Error: failure && errorOf(failure),
  };
}

async function inputOf({ method, path, query, headers, body, send, statement }: Sent): Promise<ValueObject> {
  const parts = statement?.map((part) =>
    typeof part === 'string' ? part : 'identifier' in part ? part.identifier : '?',
  );
  return present({
    ...(send && { [send.to.kind]: send.to.name }),
    method,
    path,
    body: await readable(body),
    query,
    headers,
    sql: parts?.join(''),
    values: statement?.flatMap((part) => (typeof part === 'object' && 'parameter' in part ? [part.parameter] : [])),
  });
}

async function tryOf({ answer = {}, failure }: Exchange): Promise<ValueObject> {
  const { status, headers, body, rows, count } = answer;
  return failure ? errorOf(failure) : present({ status, body: await readable(body), headers, rows, count });
}

function errorOf({ facts: { code, detail, step } }: Failure): ValueObject {
  return present({ code, detail, step });
}

async function readable(body: Bytes | undefined): Promise<Value> {
  const value = await readLike(undefined, body);
  return value instanceof Bytes && isUtf8(value.data) ? value.data.toString() : value;
}

/** Leaves out the fields that say nothing. An empty `body` does say something. */
export function present(fields: NamedValues, keepsEmpty = false): ValueObject {
  return objectOf(
    Object.entries(fields).flatMap(([name, value = null]) => {
      const isEmpty =
        typeof value === 'object' && value?.constructor !== Bytes && Object.keys(value ?? {}).length === 0;
      return value === null || (isEmpty && !keepsEmpty && name !== 'body') ? [] : [[name, value] as const];
    }),
  );
}
