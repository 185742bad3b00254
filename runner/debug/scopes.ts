import { stepsOf } from '../../language/flow/flow.ts';
import { objectOf } from '../../language/values/objects.ts';
import { Bytes, type Value, type ValueObject } from '../../language/values/value.ts';
import type { Frame } from '../engine/frame.ts';
import type { Transaction } from '../engine/transaction.ts';
import type { Container } from './variable-tree.ts';
import { isBetweenFlows } from './waypoints.ts';

export interface Scope extends Container {
  readonly name: string;
}

/** What can be looked at in a frame. The past cannot be changed, and the cache keeps none. */
export function scopesOf(frame: Frame, isPast: boolean): Scope[] {
  const { flow, run, transaction } = frame;
  const stepIds = new Set(stepsOf(flow.model).map(({ id }) => id));
  const named = (areSteps: boolean, more: () => [string, Value][]) => () =>
    objectOf([...flow.slots.valuesIn(frame).filter(([name]) => stepIds.has(name) === areSteps), ...more()]);
  const replace = isPast ? undefined : (changed: Value) => assignAll(frame, changed as ValueObject);
  const { cache } = run.generation.runtime;

  const request = { name: 'Request', path: 'request', value: () => run.requestValue };
  // An editor opens the first scope, and between flows the message is all that there is.
  if (isBetweenFlows(frame)) return [{ ...request, name: 'Message', frame }];

  const scopes: (Omit<Scope, 'frame'> | false)[] = [
    {
      name: 'Variables',
      path: '',
      value: named(false, () => [
        ...(frame.retries > 0 ? [['retries', frame.retries] as [string, Value]] : []),
        ...(frame.error ? [['error', frame.errorValue(frame.error)] as [string, Value]] : []),
      ]),
      replace,
    },
    request,
    { name: 'Step results', path: '', value: named(true, () => [['last', frame.last]]), replace },
    run.generation.constants.size > 0 && {
      name: 'Constants',
      path: '',
      value: () => objectOf([...run.generation.constants]),
    },
    !isPast && { name: 'Cache', path: 'cache', value: () => cache.toValue() },
    transaction !== undefined && { name: 'Held sends', path: undefined, value: () => heldSends(transaction) },
  ];
  return scopes.filter((scope) => scope !== false).map((scope) => ({ ...scope, frame }));
}

function assignAll(frame: Frame, changed: ValueObject): void {
  for (const [name, value] of Object.entries(changed)) {
    const slot = frame.flow.slots.find(name);
    if (slot !== undefined && frame.variables[slot] !== value) frame.assign(slot, value);
    if (name === 'last') frame.last = value;
  }
}

function heldSends({ parent, sends }: Transaction): Value[] {
  const own = sends.map(({ connector, to, message }) => ({
    [to.kind]: to.name,
    connector: connector.name,
    id: message.id,
    headers: message.headers,
    body: new Bytes(Buffer.from(message.body), message.contentType),
  }));
  return parent ? [...heldSends(parent), ...own] : own;
}
