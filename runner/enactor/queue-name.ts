import { render, type Scope } from '../../language/enactor/evaluate.ts';
import type { Link } from '../../language/enactor/links.ts';
import { queueTemplateOf } from '../../language/enactor/locate.ts';
import { ValueError } from '../../language/values/error.ts';
import { toText, type Value } from '../../language/values/value.ts';
import { internalFailure } from '../engine/failure.ts';
import { checkedName } from '../steps/publish.ts';

export type Variables = NonNullable<Scope['variable']>;

/** Gives the name of a link's queue, for given values of its variables. */
export function compileQueueName(link: Link, { properties }: Scope): (variable: Variables) => string {
  const template = queueTemplateOf(link);
  return (variable) =>
    checkedName(
      explained("The queue's name", () => render(template, { properties, variable }, present)),
      'queue',
    );
}

/** With a part left empty, the message would wait on a queue that nothing reads. */
function present(value: Value): string {
  if (value === null) throw new ValueError('A part of it is null.');
  return toText(value);
}

export function explained<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ValueError ? internalFailure(`${what} cannot be worked out. ${error.message}`) : error;
  }
}
