import type { Row } from '../../language/formats/bad-rows.ts';
import { FormatError } from '../../language/formats/error.ts';
import { TooLarge } from '../codecs/inflate.ts';
import { streamItems, type BodyStream, type Cut } from '../codecs/streaming/items.ts';
import { internalFailure, invalidRequest } from '../engine/failure.ts';
import type { MaybePromise } from '../engine/maybe-promise.ts';

const begun = new WeakSet<BodyStream>();

/** The items of a streamed request. Only the first of each batch costs a promise. */
export class StreamedItems {
  readonly #batches: AsyncGenerator<readonly Row[]>;
  #batch: readonly Row[] = [];
  #at: number;

  constructor(body: BodyStream, cut: Cut, skipFirst: boolean | undefined) {
    if (begun.has(body)) throw internalFailure('A streamed body can be read only once, so its split cannot run again.');
    begun.add(body);
    this.#batches = streamItems(body, cut);
    this.#at = skipFirst ? 1 : 0;
  }

  next(): MaybePromise<IteratorResult<Row>> {
    if (this.#at < this.#batch.length) return { done: false, value: this.#batch[this.#at++] ?? null };
    return this.#batches.next().then((next) => {
      if (next.done) return next;
      this.#at -= this.#batch.length;
      this.#batch = next.value;
      return this.next();
    }, blameRequest);
  }

  /** Lets go of the source without waiting for a piece that may never come. */
  close(): void {
    this.#batches.return(undefined).catch(() => {});
  }
}

function blameRequest(error: unknown): never {
  throw error instanceof FormatError ? invalidRequest(error.message, error instanceof TooLarge ? 413 : 400) : error;
}
