import { messageOf } from '../engine/failure.ts';
import type { Runtime } from '../engine/runtime.ts';
import { nextTurn, type Timing, type Turn } from '../triggers/schedule-timer.ts';
import type { SharedState } from './shared-state.ts';

/** How soon a copy looks again when another is running the flow, or the database is down. */
const retryInterval = 250;
const outageInterval = 5000;
/** How long after its last run a schedule that has used up its `repeat` stays used up. */
const memory = 86_400_000;

/**
 * Takes a schedule's turn for all copies. Whichever gets the lock runs it; the others learn when the next is due.
 * The turn is marked as taken before the run, so a copy that dies in it does not cause a second one.
 */
export async function sharedTurn(
  state: SharedState,
  { clock, log }: Runtime,
  flow: string,
  timing: Timing,
  own: Turn & { due: number },
  run: () => Promise<unknown>,
): Promise<Turn> {
  const name = `schedule ${flow} ${timing.key}`;
  const store = (turn: Turn) =>
    state.put(name, JSON.stringify(turn), Math.ceil(Math.max(turn.due ?? 0, clock.now()) + memory));
  let unlock: (() => Promise<void>) | undefined;
  try {
    unlock = await state.tryLock(name);
    if (!unlock) return { ...own, notBefore: clock.now() + retryInterval };
    const { due, runs }: Turn = JSON.parse((await state.get(name)) ?? JSON.stringify(own));
    const started = clock.now();
    if (due === undefined || due > started) return { due, runs };
    // As with a lone runner, dates that passed while every copy was down are not made up.
    const taken = { due: timing.followsCalendar ? Math.max(due, own.due) : due, runs };
    await store(nextTurn(timing, taken, started, started));
    await run();
    const next = nextTurn(timing, taken, started, clock.now());
    await store(next);
    return next;
  } catch (error) {
    log('warn', `The schedule of ${flow} waits, since the shared state cannot be reached: ${messageOf(error)}`);
    return { ...own, notBefore: clock.now() + outageInterval };
  } finally {
    await unlock?.();
  }
}
