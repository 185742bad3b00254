import type { Value } from '../../../language/values/value.ts';
import type { MaybePromise } from '../../engine/maybe-promise.ts';

/** Finds the items in text that comes in pieces, and hands each over as soon as it is whole. */
export interface Cutter {
  write(piece: string): MaybePromise<void>;
  end(): MaybePromise<void>;
}

export type Found<T = Value> = (item: T) => void;
