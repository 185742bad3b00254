import { Client, type Dispatcher } from 'undici';

export interface Load {
  readonly url: string;
  /** Default: POST. */
  readonly method?: string;
  /** Default: JSON's. */
  readonly contentType?: string;
  /** Sent in rotation. */
  readonly bodies: readonly (string | Buffer)[];
  /** Says whether the answer to `bodies[index]` is right. A wrong answer, or a status that is not 2xx, ends the case. */
  isRight(answer: string, index: number): boolean;
}

/** Keeps one request in flight on each keep-alive connection. With `seconds: 0`, each sends just one. */
export async function sendLoad(load: Load, { seconds, connections = 50 }: { seconds: number; connections?: number }) {
  const { origin, pathname, search } = new URL(load.url);
  const { method = 'POST', contentType = 'application/json', bodies } = load;
  const [path, headers] = [pathname + search, { 'content-type': contentType }];
  const start = performance.now();
  let requests = 0;

  async function keepSending(client: Client): Promise<void> {
    do {
      const index = requests++ % bodies.length;
      const { status, text } = await send(client, { method, path, headers, body: bodies[index] });
      if (status >= 300 || !load.isRight(text, index))
        throw new Error(`${load.url} answered ${status} ${text.slice(0, 500)}`);
    } while (performance.now() - start < seconds * 1000);
    await client.close();
  }

  await Promise.all(Array.from({ length: connections }, () => keepSending(new Client(origin))));
  return { requests, rate: (requests * 1000) / (performance.now() - start) };
}

/** undici's lowest level, so that the load takes little of the processor from what it measures. */
function send(client: Client, request: Dispatcher.DispatchOptions): Promise<{ status: number; text: string }> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let status = 0;
    client.dispatch(request, {
      onRequestStart() {},
      onResponseStart: (_, code) => void (status = code),
      onResponseData: (_, chunk) => void chunks.push(chunk),
      onResponseEnd: () => resolve({ status, text: Buffer.concat(chunks).toString() }),
      onResponseError: (_, error) => reject(error),
    });
  });
}
