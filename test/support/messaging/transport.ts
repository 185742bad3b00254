import { setTimeout as sleep } from 'node:timers/promises';

/** A message, as a client other than Millrace sends or finds it. */
export interface Letter {
  readonly body: Buffer;
  readonly contentType?: string;
  readonly headers?: Record<string, string>;
}

/** A running system, and a way to reach its queues that shares no code with Millrace's connector. */
export interface Transport {
  /** The connector, as millrace.yaml would hold it. */
  readonly settings: object;
  /** The runner's data folder, where that matters. */
  readonly data?: string;
  /** Makes the queue if it is missing. */
  put(queue: string, letters: readonly Letter[]): Promise<void>;
  /** Removes and gives whatever is waiting, in order. A queue that is missing has nothing. */
  drain(queue: string): Promise<Letter[]>;
  /** Ends the server as a crash would, calls `whileDown`, and starts it again. */
  crash?(whileDown: () => Promise<void>): Promise<void>;
  /** What the server has said of its queues since it last started. */
  recoveryLog?(): string;
}

export const json = (value: unknown): Letter => ({
  body: Buffer.from(JSON.stringify(value)),
  contentType: 'application/json',
});

/** For systems that keep the content type among a message's headers. */
export const attributesIn = ({ contentType, headers }: Letter) => ({
  ...headers,
  ...(contentType && { 'content-type': contentType }),
});

export function letterOf(body: Buffer, { 'content-type': contentType, ...headers }: Record<string, string>): Letter {
  return { body, contentType, headers };
}

export const valueIn = ({ body }: Letter) => JSON.parse(body.toString());

/** For what gives no event, such as a queue's filling. Gives the first answer that is not false or missing. */
export async function until<T>(probe: () => T | Promise<T>, describe: () => string, patience = 50_000): Promise<T> {
  for (const end = Date.now() + patience; Date.now() < end; await sleep(20)) {
    const answer = await probe();
    if (answer) return answer;
  }
  throw new Error(`Waited in vain for ${describe()}`);
}

/** Drains a queue until it has given at least `count` messages. */
export async function collect(transport: Transport, queue: string, count: number, log = () => ''): Promise<Letter[]> {
  const letters: Letter[] = [];
  await until(
    async () => letters.push(...(await transport.drain(queue))) >= count,
    () => `${count} messages on ${queue}; ${letters.length} came.\n${log().slice(-3000)}`,
  );
  return letters;
}
