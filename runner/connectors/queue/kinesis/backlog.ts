import { allOf } from '../all-of.ts';
import { Batches } from '../batches.ts';
import type { Message } from '../contract.ts';
import { picking, waitingNow, type Each } from '../service/service.ts';
import { pagesOf, shardsOf, takenFrom, takenKey, type Stream } from './shards.ts';

/** The pages of what is waiting in a shard now. */
async function* backlogOf(stream: Stream, shard: string) {
  const isWaiting = waitingNow();
  for await (const { records, isAtTip } of pagesOf(stream, shard)) {
    const waiting = records.filter(({ message }) => isWaiting(message));
    yield waiting;
    if (isAtTip || waiting.length < records.length) return;
  }
}

/** The oldest records that lie beyond the group's checkpoints. */
export async function browseStream(stream: Stream, limit: number): Promise<Message[]> {
  async function firstIn(shard: string): Promise<Message[]> {
    const messages: Message[] = [];
    for await (const records of backlogOf(stream, shard)) {
      if (messages.push(...records.map(({ message }) => message)) >= limit) break;
    }
    return messages.slice(0, limit);
  }
  const found = await Promise.all((await shardsOf(stream)).map(({ ShardId }) => firstIn(ShardId!)));
  return found
    .flat()
    .sort((a, b) => (a.sentAt ?? 0) - (b.sentAt ?? 0))
    .slice(0, limit);
}

export async function takeFromStream(stream: Stream, id: string | undefined, each: Each): Promise<number> {
  const picker = picking(id);
  // Kinesis lists parents before their children.
  for (const { ShardId } of await shardsOf(stream)) {
    if (picker.isDone()) break;
    const unlock = await stream.checkpoints.tryLock(stream.keyOf(ShardId!));
    if (!unlock) throw new Error(`a runner is reading ${stream.name}. Stop it first`);
    await takeFromShard(stream, ShardId!, picker, each).finally(unlock);
  }
  return picker.picked.size;
}

/** Nothing leaves a stream. The checkpoint passes what is taken in turn, and the rest is listed beside it. */
async function takeFromShard(stream: Stream, shard: string, picker: ReturnType<typeof picking>, each: Each) {
  const { checkpoints, keyOf } = stream;
  const taken = await takenFrom(stream, shard);
  /** In order, all that has been read and that the checkpoint has not passed. */
  const ahead = new Set<string>();
  let passed: string | undefined;
  const commits = new Batches<string>(async (sequences) => {
    for (const sequence of sequences) taken.add(sequence);
    for (const sequence of ahead) {
      if (!taken.has(sequence)) break;
      ahead.delete((passed = sequence));
    }
    if (passed) await checkpoints.put(keyOf(shard), passed);
    for (const sequence of taken) if (passed && BigInt(sequence) <= BigInt(passed)) taken.delete(sequence);
    await checkpoints.put(takenKey(stream, shard), [...taken].join(' '));
  });
  for await (const records of backlogOf(stream, shard)) {
    for (const { sequence } of records) ahead.add(sequence);
    const wanted = records.filter(({ message }) => picker.wants(message));
    await allOf(
      wanted.map(({ message, sequence }) =>
        each({ message, redelivered: false, lost: false, acknowledge: () => commits.add(sequence) }),
      ),
    );
    if (picker.isDone()) return;
  }
}
