import type { Response } from '../../language/flow/response.ts';
import { withPlace } from './compile-step.ts';
import type { CompileContext, Compiled } from './context.ts';
import type { Failure } from './failure.ts';
import type { Frame } from './frame.ts';
import type { MaybePromise } from './maybe-promise.ts';
import { observedPart } from './observed.ts';
import { compileOutgoing, type Content } from './outgoing.ts';

/** A flow's answer, before its body is encoded. */
export interface Reply extends Content {
  readonly status: number;
}

export interface Responder {
  success(frame: Frame): MaybePromise<Reply>;
  /** Expects the failure in `frame.error`. */
  failure(frame: Frame, failure: Failure): Reply;
  /** Applies `response.timeout`. */
  rename(frame: Frame, failure: Failure): Failure;
}

export function defaultFailureReply({ facts: { status, code, message } }: Failure): Reply {
  return { status, headers: {}, body: { error: { code, message } }, codec: {} };
}

export function compileResponder(response: Response | undefined, context: CompileContext): Responder {
  return {
    success: response ? compileSuccess(response, context) : () => ({ status: 204, headers: {}, body: null, codec: {} }),
    failure: response?.error ? compileFailure(response.error, context) : (_, failure) => defaultFailureReply(failure),
    rename: response?.timeout ? compileRename(response.timeout, context) : (_, failure) => failure,
  };
}

function compileSuccess(response: Response, context: CompileContext): Compiled<MaybePromise<Reply>> {
  const statusOf = context.computed(response, 'status');
  const contentOf = compileOutgoing(response, context);
  const reply = withPlace(response, undefined, context, (frame) => {
    const { headers, body, codec } = contentOf(frame);
    return { status: statusOf(frame) ?? (body === null ? 204 : 200), headers, body, codec };
  });
  return observedPart(context.runtime.observer, response, reply);
}

function compileFailure(fields: NonNullable<Response['error']>, context: CompileContext): Responder['failure'] {
  const statusOf = context.computed(fields, 'status');
  const contentOf = compileOutgoing(fields, context);
  return (frame, failure) => {
    const { status, body } = defaultFailureReply(failure);
    return { ...contentOf(frame), ...(!fields.body && { body }), status: statusOf(frame) ?? status };
  };
}

function compileRename(fields: NonNullable<Response['timeout']>, context: CompileContext): Responder['rename'] {
  const codeOf = fields.code && context.text(fields.code);
  const messageOf = fields.message && context.text(fields.message);
  const statusOf = context.computed(fields, 'status');
  return (frame, failure) => {
    const { kind, code, message, status } = failure.facts;
    if (kind !== 'timeout') return failure;
    return failure.with({
      code: codeOf?.(frame) ?? code,
      message: messageOf?.(frame) ?? message,
      status: statusOf(frame) ?? status,
    });
  };
}
