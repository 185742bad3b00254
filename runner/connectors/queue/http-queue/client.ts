import { createInterface } from 'node:readline';
import type { ConnectorContext } from '../../connection.ts';
import { Batches, overflows } from '../batches.ts';
import { NotSent } from '../contract.ts';
import type { Consumer, Delivery, Message, QueueConnector, QueueDepth, Send, Source } from '../contract.ts';
import { HandedOut } from '../handed-out.ts';
import { optionWarner } from '../ignored-options.ts';
import { inSlices } from '../in-slices.ts';
import { Links, type Link } from '../link.ts';
import { Caller } from './caller.ts';
import { fromWire, heartbeat, toWire } from './protocol.ts';
import type { Change, Endpoint, Handed, WireMessage, WireSource } from './protocol.ts';

interface Pending {
  readonly sends: readonly Send[];
  readonly settles?: Change['settles'];
  isLost?: boolean;
}

export function openClient(endpoint: Endpoint, context: ConnectorContext): Promise<QueueConnector> {
  return new QueueClient(endpoint, context).start();
}

/** The queues of another runner. */
class QueueClient implements QueueConnector {
  readonly name: string;
  readonly delays = true;
  readonly atomicScope = this;
  readonly #endpoint: Endpoint;
  readonly #links: Links;
  /** Made on connecting, so that a server that comes up late drops nothing for want of a subscription. */
  readonly #prepared = new Map<string, WireSource>();
  readonly #batches = new Batches<Pending>((batch) => this.#commit(batch), overflows({ count: 100, bytes: 2 ** 20 }));
  readonly #checkOptions;
  #link!: Link<Caller>;

  constructor(endpoint: Endpoint, context: ConnectorContext) {
    this.name = context.name;
    this.#endpoint = endpoint;
    this.#links = new Links(context, `Millrace at ${endpoint.host}:${endpoint.port}`);
    this.#checkOptions = optionWarner(context);
  }

  get problem(): string | undefined {
    return this.#links.problem;
  }

  async start(): Promise<this> {
    this.#link = await this.#links.open((lost) =>
      Caller.open(this.#endpoint, lost, async (caller) => {
        caller.maxBodySize = (await caller.call<{ maxBodySize: number }>('hello', {})).maxBodySize;
        for (const source of this.#prepared.values()) await caller.call('prepare', source);
        return caller;
      }),
    );
    return this;
  }

  vet({ to, message }: Send): void {
    this.#checkOptions(to.options);
    const most = this.#link.session?.maxBodySize ?? Infinity;
    if (message.body.length > most) throw new NotSent(`It is larger than the server's \`maxBodySize\`, ${most} bytes.`);
  }

  send(sends: readonly Send[]): Promise<void> {
    return this.#store({ sends });
  }

  async prepare(source: Source): Promise<void> {
    this.#checkOptions(source.options);
    this.#prepared.set(source.queue, source);
    // If it fails, the link is down, and prepares it on coming back.
    await Promise.allSettled([this.#link.session?.call('prepare', source)]);
  }

  consume(source: Source, receive: (delivery: Delivery) => void): Promise<Consumer> {
    let count = 0;
    // The server cannot tell a client that crashed from one that stopped.
    const isSuspect = () => count++ < source.prefetch;
    return this.#links.open((lost) =>
      Caller.open(this.#endpoint, lost, (caller) => this.#listen(caller, source, lost, isSuspect, inSlices(receive))),
    );
  }

  async list(): Promise<QueueDepth[]> {
    return (await (await this.#link.ready()).call<{ queues: QueueDepth[] }>('list', {})).queues;
  }

  async browse(queue: string, limit: number): Promise<Message[]> {
    const asked = { queue, limit: Math.min(limit, Number.MAX_SAFE_INTEGER) };
    return (await (await this.#link.ready()).call<{ messages: WireMessage[] }>('browse', asked)).messages.map(fromWire);
  }

  close(): Promise<void> {
    return this.#links.close();
  }

  async #listen(
    caller: Caller,
    source: Source,
    lost: (cause: unknown) => void,
    isSuspect: () => boolean,
    receive: (delivery: Delivery) => void,
  ): Promise<Consumer> {
    const response = await caller.begin('consume', source);
    let consumer = '';
    let isOpen = true;
    const take = ({ consumer: named, number, redelivered, message }: Handed) => {
      if (named !== undefined) return void (consumer = named);
      const settles = { consumer, number };
      let isLost = false;
      const acknowledge: Delivery['acknowledge'] = async (sends = []) => {
        const pending: Pending = { sends, settles };
        await this.#store(pending);
        isLost = pending.isLost === true;
        if (isLost) throw new Error('The server has taken the message back.');
      };
      receive(new HandedOut(fromWire(message), isSuspect() || redelivered, () => isLost || !isOpen, acknowledge));
    };
    response.on('close', () => lost('the server closed it'));
    const lines = createInterface({ input: response }).on('error', lost);
    lines.on('line', (line) => {
      try {
        if (line !== '' && isOpen) take(JSON.parse(line) as Handed);
      } catch (error) {
        lost(error);
      }
    });
    const beating = setInterval(() => caller.call('hello', { consumer }).catch(lost), heartbeat);
    return {
      close() {
        isOpen = false;
        clearInterval(beating);
        return caller.close();
      },
    };
  }

  /** A body that the server would refuse must not fail the others in its batch. */
  async #store(pending: Pending): Promise<void> {
    for (const send of pending.sends) this.vet(send);
    await this.#batches.add(pending);
  }

  async #commit(batch: readonly Pending[]): Promise<void> {
    const caller = await this.#link.ready();
    const changes = batch.map(({ sends, settles }): Change => {
      const wired = sends.map(({ to, message, due }) => ({
        to,
        message: toWire(message),
        delay: due && due - Date.now(),
      }));
      return { sends: wired, settles };
    });
    const { lost } = await caller.call<{ lost: number[] }>('commit', { changes });
    for (const position of lost) batch[position]!.isLost = true;
  }
}
