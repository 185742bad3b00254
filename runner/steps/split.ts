import type { Step } from '../../language/flow/step.ts';
import { asList, fieldOf } from '../../language/values/objects.ts';
import { Bytes, isObject, toText, type Value, type ValueList } from '../../language/values/value.ts';
import type { Compiled } from '../engine/context.ts';
import { internalFailure } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { andThen } from '../engine/maybe-promise.ts';
import { inFrame } from '../engine/observed.ts';
import { compileSteps } from '../engine/sequence.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { withTransaction } from '../engine/transaction-scopes.ts';
import { concluded, runAlone, runEach } from './parallel.ts';

type Split = NonNullable<Step['split']>;

const defaultWidth = 10;

export const compile: CompileWork<'split'> = async (fields, context) => {
  const { parallel, stopOnError, maxFailures } = fields;
  const width = parallel === true ? defaultWidth : parallel || 1;
  const [itemSlot, indexSlot] = [context.slots.of(fields.as), context.slots.of('index')];
  const overOf = context.value(fields.over);
  const steps = await compileSteps(fields.steps, context);
  const collect: Compiled<Value> = fields.collect
    ? context.value(fields.collect)
    : (frame) => fieldOf(frame.last, 'body');
  const keepsResults = !fields.streaming || fields.collect !== undefined;
  // An item whose failure is tolerated must leave none of its work behind.
  const runItem = withTransaction(undefined, maxFailures !== 0, (frame: Frame) =>
    andThen(runAlone(frame, steps), () => collect(frame)),
  );

  return async (frame) => {
    const results: Value[] = [];
    const failures = await runEach(
      frame,
      itemsOf(overOf(frame), fields).values(),
      { width, stopOnError },
      (item, index) => {
        const copy = frame.fork('item');
        copy.assign(itemSlot, item);
        copy.assign(indexSlot, index);
        if (!keepsResults) return inFrame(copy, runItem);
        results.push(null);
        return andThen(inFrame(copy, runItem), (result) => (results[index] = result));
      },
    );
    return concluded(frame, { results }, failures, fields);
  };
};

function itemsOf(over: Value, { delimiter, skipFirst }: Split): ValueList {
  const items = delimiter === undefined || Array.isArray(over) ? asList(over) : cut(over, delimiter);
  return skipFirst ? items.slice(1) : items;
}

function cut(over: Value, delimiter: string): string[] {
  if (isObject(over)) throw internalFailure('`delimiter` cuts text, but `over` is an object.');
  const text = over instanceof Bytes ? new TextDecoder().decode(over.data) : toText(over);
  const pieces = text.split(delimiter === '\n' ? /\r?\n/ : delimiter);
  if (pieces.at(-1) === '') pieces.pop();
  return pieces;
}
