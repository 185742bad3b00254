import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { limits } from '../../../../language/limits.ts';
import { messageOf } from '../../../engine/failure.ts';
import { Refusal } from '../../../http/refusal.ts';
import type { Delivery, QueueConnector, Send, Source } from '../contract.ts';
import { fromWire, heartbeat, longestSilence, toWire, type Change, type WireSource } from './protocol.ts';

/** What a client may send, all of which is checked before use. */
export interface Asked extends WireSource {
  readonly changes: readonly Change[];
  readonly consumer: string;
  readonly limit: number;
}

interface RemoteConsumer {
  readonly held: Map<number, Delivery>;
  readonly silence: NodeJS.Timeout;
}

/** What the server does for its clients. */
export class Calls {
  /** Each resolves when its consumer has given back what it held. */
  readonly endings = new Set<Promise<unknown>>();
  readonly #queues: QueueConnector;
  readonly #maxBodySize: number;
  readonly #consumers = new Map<string, RemoteConsumer>();

  constructor(queues: QueueConnector, maxBodySize: number) {
    this.#queues = queues;
    this.#maxBodySize = maxBodySize;
  }

  /** Gives the answer, or nothing if it has begun to write one itself. */
  async answer(name: string, asked: Asked, response: ServerResponse): Promise<object | undefined> {
    switch (name) {
      case 'hello':
        this.#consumers.get(asked.consumer)?.silence.refresh();
        return { maxBodySize: this.#maxBodySize };
      case 'commit':
        return { lost: await this.#commit(asked) };
      case 'prepare':
        return this.#queues.prepare(sourceIn(asked)).then(() => ({}));
      case 'consume':
        return void (await this.#consume(sourceIn(asked), response));
      case 'list':
        return { queues: await this.#queues.list([]) };
      case 'browse':
        return { messages: (await this.#queues.browse!(nameIn(asked.queue), countIn(asked.limit))).map(toWire) };
      default:
        throw new Refusal(404, 'NOT_FOUND', 'There is no such call.');
    }
  }

  /** Gives the positions of the changes whose message is no longer their consumer's. Those are not stored. */
  async #commit({ changes }: Asked): Promise<number[]> {
    const read = checked(() => changes.map(({ sends, settles }) => ({ settles, sends: sends.map(this.#sendOf) })));
    const lost: number[] = [];
    const storing = read.map(async ({ sends, settles }, position) => {
      if (!settles) return this.#queues.send(sends);
      const { held } = this.#consumers.get(settles.consumer) ?? {};
      const delivery = held?.get(settles.number);
      if (!delivery) return void lost.push(position);
      await delivery.acknowledge(sends);
      held!.delete(settles.number);
    });
    await Promise.all(storing);
    return lost;
  }

  readonly #sendOf = ({ to, message: wire, delay }: Change['sends'][number]): Send => {
    const message = fromWire(wire);
    if (message.body.length > this.#maxBodySize) throw new Error('A body is larger than `maxBodySize`.');
    const due = Number.isFinite(delay) && delay! > 0 ? Date.now() + delay! : undefined;
    const kind = to.kind === 'topic' ? 'topic' : 'queue';
    return { connector: this.#queues, to: { kind, name: nameIn(to.name) }, message, due };
  };

  /** The consumer lasts as long as its response. What it then holds goes back on the queue. */
  async #consume(source: Source, response: ServerResponse): Promise<void> {
    const id = randomUUID();
    const held = new Map<number, Delivery>();
    const write = (line: object) => response.write(`${JSON.stringify(line)}\n`);
    let number = 0;
    // Proxies must pass each line on as it comes.
    response.writeHead(200, { 'content-type': 'application/x-ndjson', 'x-accel-buffering': 'no' });
    write({ consumer: id });
    const silence = setTimeout(() => response.destroy(), longestSilence);
    const beating = setInterval(() => response.write('\n'), heartbeat);
    this.#consumers.set(id, { held, silence });
    const consuming = this.#queues.consume(source, (delivery) => {
      held.set(++number, delivery);
      write({ number, redelivered: delivery.redelivered, message: toWire(delivery.message) });
    });
    const closed = response.destroyed || new Promise((resolve) => response.once('close', resolve));
    const ending = Promise.allSettled([consuming, closed]).then(async ([opened]) => {
      clearTimeout(silence);
      clearInterval(beating);
      this.#consumers.delete(id);
      if (opened.status === 'fulfilled') await opened.value.close();
      this.endings.delete(ending);
    });
    this.endings.add(ending);
    await consuming;
  }
}

const invalid = (message: string) => new Refusal(400, 'INVALID_REQUEST', message);

function checked<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw invalid(
      error instanceof TypeError
        ? 'It must have `changes`, each with `sends` of `to` and `message`.'
        : messageOf(error),
    );
  }
}

function nameIn(name: unknown): string {
  const most = limits.queueName.value;
  if (typeof name === 'string' && /^\P{Cc}+$/u.test(name) && Buffer.byteLength(name) <= most) return name;
  throw invalid(`The name of a queue or topic must have 1 to ${most} bytes, and no control character.`);
}

function countIn(count: unknown): number {
  if (Number.isSafeInteger(count) && (count as number) >= 0) return count as number;
  throw invalid('A `limit`, `prefetch` or `concurrency` must be a whole number.');
}

function sourceIn({ queue, topic, prefetch, concurrency, temporary }: WireSource): Source {
  return {
    queue: nameIn(queue),
    topic: topic === undefined ? undefined : nameIn(topic),
    prefetch: countIn(prefetch),
    concurrency: countIn(concurrency),
    temporary: temporary === true,
  };
}
