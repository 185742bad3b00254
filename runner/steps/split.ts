import type { Step } from '../../language/flow/step.ts';
import { BadRow, type Row } from '../../language/formats/bad-rows.ts';
import { limits } from '../../language/limits.ts';
import { streamedPath } from '../../language/project/streamed-body.ts';
import { asList, fieldOf } from '../../language/values/objects.ts';
import { Bytes, isObject, toText, type Value, type ValueList } from '../../language/values/value.ts';
import { utf8 } from '../codecs/charset.ts';
import type { Compiled } from '../engine/context.ts';
import { internalFailure, invalidRequest } from '../engine/failure.ts';
import type { Frame } from '../engine/frame.ts';
import { andThen } from '../engine/maybe-promise.ts';
import { inFrame } from '../engine/observed.ts';
import { compileSteps } from '../engine/sequence.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { withTransaction } from '../engine/transaction-scopes.ts';
import { concluded, runAlone, runEach } from './parallel.ts';
import { sharingFlushes } from './sql-flushes.ts';

type Split = NonNullable<Step['split']>;

const defaultWidth = 10;

export const compile: CompileWork<'split'> = async (fields, context) => {
  const { parallel, stopOnError, maxFailures, delimiter, skipFirst } = fields;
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

  const path = streamedPath(fields);
  const StreamedItems = path && (await import('./split-stream.ts')).StreamedItems;
  const failureLimit = fields.streaming ? limits.streamedFailures.value : Infinity;

  return sharingFlushes(fields.steps, async (frame) => {
    const { stream } = frame.run.request;
    const streamed =
      stream &&
      StreamedItems &&
      new StreamedItems(stream, { path, delimiter, givesBadRows: maxFailures !== 0 }, skipFirst);
    const rows = path && frame.run.rows?.slice(skipFirst ? 1 : 0);
    const items = streamed ?? (rows ?? itemsOf(overOf(frame), fields, path?.length === 0)).values();
    const results: Value[] = [];
    const failed = await runEach<Row>(frame, items, { width, stopOnError, failureLimit }, (item, index) => {
      if (keepsResults) results.push(null);
      if (item instanceof BadRow) throw invalidRequest(`${item.cause}.`).with({ at: fields });
      const copy = frame.fork('item');
      copy.assign(itemSlot, item);
      copy.assign(indexSlot, index);
      if (!keepsResults) return inFrame(copy, runItem);
      return andThen(inFrame(copy, runItem), (result) => (results[index] = result));
    }).finally(() => streamed?.close());
    const failures = failed.map(({ item, ...rest }) => ({
      ...rest,
      item: item instanceof BadRow ? item.fields : item,
    }));
    if (failures.length <= failureLimit) return concluded(frame, { results }, failures, fields);
    frame.log('error', `The split has stopped, since more than ${failureLimit} items have failed.`, fields);
    return concluded(frame, { results }, failures, { maxFailures: 0 });
  });
};

/** A body that could have been streamed gives the same items when it is there whole: text gives its lines. */
function itemsOf(over: Value, fields: Split, isStreamable: boolean): ValueList {
  const { skipFirst, delimiter = isStreamable && typeof over === 'string' ? '\n' : undefined } = fields;
  const items = delimiter === undefined || Array.isArray(over) ? asList(over) : cut(over, delimiter);
  return skipFirst ? items.slice(1) : items;
}

function cut(over: Value, delimiter: string): string[] {
  if (isObject(over)) throw internalFailure('`delimiter` cuts text, but `over` is an object.');
  const text = over instanceof Bytes ? utf8.decode(over.data) : toText(over);
  const pieces = text.split(delimiter === '\n' ? /\r?\n/ : delimiter);
  if (pieces.at(-1) === '') pieces.pop();
  return pieces;
}
