import type { Claim } from '../delivery/dedupe.ts';
import type { CompiledFlow } from '../engine/compile-flow.ts';
import { messageOf } from '../engine/failure.ts';
import type { FlowRequest } from '../engine/request.ts';
import { runFlow, type Outcome } from '../engine/run-flow.ts';

/** Gives what takes an HTTP request through a flow. With `dedupe`, a repeat gets the stored response without a run. */
export async function httpRunner(flow: CompiledFlow): Promise<(request: FlowRequest) => Promise<Outcome>> {
  const dedupe = flow.isFaulty ? undefined : flow.model.trigger?.http?.dedupe;
  if (!dedupe) return (request) => runFlow(flow, request);
  const { dedupeOf } = await import('../delivery/services.ts');
  const { packReply, unpackReply } = await import('../delivery/stored-reply.ts');
  const keys = await dedupeOf(flow.context.generation);
  const keyOf = flow.context.value(dedupe.key);

  return async (request) => {
    let claim: Claim | undefined;
    const outcome = await runFlow(flow, request, {
      async admit(frame) {
        const key = keyOf(frame);
        // One caller's key must not fetch the response that another was given.
        const user = request.auth?.user ?? null;
        const claimed = await keys.claim(
          flow.name,
          key === null || user === null ? key : [user, key],
          frame.cancellation,
        );
        if (!(claimed instanceof Uint8Array)) return void (claim = claimed);
        frame.log('info', 'The request is a duplicate, and gets the stored response without a run.');
        return unpackReply(claimed);
      },
    });
    const { frame, failure, reply } = outcome;
    try {
      if (!failure) await claim?.record(frame.now() + dedupe.for, packReply(reply));
    } catch (error) {
      // The work is done, and an error would only make the caller send it again.
      frame.log('error', `The dedupe key could not be stored, so a repeat would run again: ${messageOf(error)}`);
    } finally {
      claim?.release();
    }
    return outcome;
  };
}
