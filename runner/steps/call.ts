import { limits } from '../../language/limits.ts';
import type { ValueObject } from '../../language/values/value.ts';
import { Activation } from '../engine/activation.ts';
import { internalFailure, type Failure } from '../engine/failure.ts';
import { Frame } from '../engine/frame.ts';
import { inFrame } from '../engine/observed.ts';
import type { ParamSource } from '../engine/params.ts';
import type { Reply } from '../engine/response.ts';
import type { CompileWork } from '../engine/step-work.ts';
import { inSavepoint } from '../engine/transaction-scopes.ts';

export const compile: CompileWork<'call'> = (fields, context) => {
  const args = (fields.with ?? []).map(({ name, value }) => ({ name, evaluate: context.value(value) }));
  return (caller) => {
    const most = limits.callDepth.value;
    if (caller.depth >= most) throw internalFailure(`Calls are nested ${most} deep, which is the limit.`);
    const passed = new Map(args.map(({ name, evaluate }) => [name, evaluate(caller)]));
    const source: ParamSource = {
      given: (name) => (passed.has(name) ? passed.get(name) : caller.variable(name)) ?? null,
      part: () => null,
    };
    return inFrame(new Frame('call', caller.run, context.generation.flow(fields.flow), caller), (frame) => {
      const activation = new Activation(frame);
      return activation.admitted(() => runCalled(activation, source));
    });
  };
};

async function runCalled(activation: Activation, source: ParamSource): Promise<ValueObject> {
  const { frame } = activation;
  let failure: Failure | undefined;
  try {
    frame.flow.readParams(frame, source);
    return await inSavepoint(frame, () => activation.toReply(resultOf));
  } catch (error) {
    const recovery = await activation.recover(error);
    if (recovery.reply) return resultOf(recovery.reply);
    // The called flow's handlers skip none of the caller's steps.
    throw (failure = recovery.failure.with({ byHandler: undefined }));
  } finally {
    activation.end(failure);
  }
}

function resultOf({ status, body }: Reply): ValueObject {
  return { status, body };
}
