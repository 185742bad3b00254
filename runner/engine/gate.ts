import type { Flow } from '../../language/flow/flow.ts';
import { formatDuration } from '../../language/flow/quantities.ts';
import { limits } from '../../language/limits.ts';
import type { Cancellation } from './cancellation.ts';
import { sleep, type Clock } from './clock.ts';
import { unavailable } from './failure.ts';
import type { Frame } from './frame.ts';
import { Places } from './places.ts';

/** A flow's `throttle` and `concurrency`. */
export interface Gate {
  readonly places: Places | undefined;
  enter(frame: Frame): Promise<void>;
  leave(frame: Frame): void;
}

export function createGate({ throttle, concurrency }: Flow, clock: Clock): Gate | undefined {
  if (!throttle && concurrency === undefined) return undefined;
  const pass = throttle && createThrottle(throttle, clock);
  const places = concurrency === undefined ? undefined : new Places(concurrency);
  return {
    places,
    async enter(frame) {
      await pass?.(frame.cancellation);
      await places?.take(frame);
    },
    leave: (frame) => places?.release(frame),
  };
}

/** No stretch of `per` ever holds more than `requests` starts: each start is booked `per` after the one `requests` before it. */
function createThrottle({ requests, per, excess }: NonNullable<Flow['throttle']>, clock: Clock) {
  const starts: number[] = [];
  let next = 0;
  let waiting = 0;
  return async (cancellation: Cancellation): Promise<void> => {
    const now = clock.now();
    const start = Math.max(now, (starts[next] ?? -Infinity) + per);
    if (start > now && (excess === 'reject' || waiting >= limits.throttleWaiters.value)) {
      const detail = `The flow takes ${requests} requests in ${formatDuration(per)}.`;
      throw unavailable(detail, {
        code: 'TOO_MANY_REQUESTS',
        status: 429,
        message: 'Too many requests. Try again later.',
      });
    }
    starts[next] = start;
    next = (next + 1) % requests;
    if (start === now) return;
    waiting++;
    await sleep(clock, start - now, cancellation).finally(() => waiting--);
  };
}
