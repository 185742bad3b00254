import type { Consumer } from '../contract.ts';
import { Poller } from '../poller.ts';
import { ignoring } from '../service/aws.ts';
import { Progress, type Window } from '../service/progress.ts';
import type { Lost } from '../service/service.ts';
import { pagesOf, shardEnd, shardsOf, throttled, type Stream } from './shards.ts';

/** How often to look for shards that another copy has let go. */
const surveyInterval = (pollInterval: number) => Math.max(1000, 5 * pollInterval);

/** Reads every shard that no other copy holds. After resharding, a shard starts only when its parents are done. */
export class StreamReader implements Consumer {
  readonly #stream: Stream;
  readonly #window: Window;
  readonly #lost: Lost;
  readonly #closing = new AbortController();
  readonly #reading = new Map<string, { readonly progress: Progress<string>; readonly done: Promise<void> }>();
  readonly #ended = new Set<string>();
  readonly #surveys = new Poller(async () => {
    await this.#survey().catch(ignoring(throttled)).catch(this.#lost);
    return surveyInterval(this.#stream.pollInterval);
  });

  constructor(stream: Stream, window: Window, lost: Lost) {
    this.#stream = stream;
    this.#window = window;
    this.#lost = lost;
    this.#surveys.wake();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#surveys.close();
    await Promise.all([...this.#reading.values()].flatMap(({ progress, done }) => [progress.drop(), done]));
  }

  async #survey(): Promise<void> {
    const { checkpoints, keyOf } = this.#stream;
    const shards = new Map(
      (await shardsOf(this.#stream, this.#closing.signal)).map((shard) => [shard.ShardId!, shard]),
    );
    const others = [...shards.keys()].filter((id) => !this.#reading.has(id) && !this.#ended.has(id));
    for (const id of others) if ((await checkpoints.get(keyOf(id))) === shardEnd) this.#ended.add(id);
    // A parent that is no longer listed has passed the stream's retention.
    const isDone = (id: string | undefined) => !id || !shards.has(id) || this.#ended.has(id);
    for (const id of others) {
      const { ParentShardId, AdjacentParentShardId } = shards.get(id)!;
      if (isDone(id) || !isDone(ParentShardId) || !isDone(AdjacentParentShardId)) continue;
      const unlock = await checkpoints.tryLock(keyOf(id));
      if (!unlock) continue;
      const progress = new Progress<string>(this.#window, (sequence) => checkpoints.put(keyOf(id), sequence));
      const done = this.#read(id, progress)
        .catch(this.#lost)
        .then(() => progress.drop())
        .then(unlock)
        .then(() => void this.#reading.delete(id));
      this.#reading.set(id, { progress, done });
    }
  }

  async #read(shard: string, progress: Progress<string>): Promise<void> {
    const { checkpoints, keyOf } = this.#stream;
    for await (const { records } of readingAhead(pagesOf(this.#stream, shard, this.#closing.signal))) {
      for (const { message, sequence } of records) {
        while (!progress.isReady) await this.#window.changed();
        progress.hand(message, sequence);
      }
    }
    await progress.finished();
    if (progress.isLost) return;
    await checkpoints.put(keyOf(shard), shardEnd);
    this.#ended.add(shard);
    this.#surveys.wake();
  }
}

/** Fetches the next page while this one is worked on. */
async function* readingAhead<Page>(pages: AsyncIterator<Page>): AsyncGenerator<Page> {
  for (let page = await pages.next(); !page.done;) {
    const next = pages.next();
    // A failure is thrown when its turn comes.
    next.catch(() => {});
    yield page.value;
    page = await next;
  }
}
