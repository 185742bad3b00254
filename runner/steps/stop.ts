import type { Step } from '../../language/flow/step.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { Exit } from '../engine/exit.ts';
import { Failure } from '../engine/failure.ts';

const toResponse = new Exit('response');

export function compileStop(fields: NonNullable<Step['stop']>, context: CompileContext): Compiled<Exit> {
  if (fields === 'success') return () => toResponse;
  const codeOf = context.text(fields.error);
  const messageOf = fields.message && context.text(fields.message);
  const statusOf = context.computed(fields, 'status');
  const { redeliver } = fields;
  return (frame) => {
    const message = messageOf?.(frame) ?? 'The request was refused.';
    throw new Failure({
      kind: 'stop',
      code: codeOf(frame),
      status: statusOf(frame) ?? 422,
      message,
      detail: message,
      sent: false,
      redeliver,
    });
  };
}
