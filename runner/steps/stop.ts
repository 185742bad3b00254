import type { Step } from '../../language/flow/step.ts';
import type { CompileContext, Compiled } from '../engine/context.ts';
import { Exit } from '../engine/exit.ts';
import { Failure, notCompleted } from '../engine/failure.ts';

const toResponse = new Exit('response');

export function compileStop(fields: NonNullable<Step['stop']>, context: CompileContext): Compiled<Exit> {
  if (fields === 'success') return () => toResponse;
  const codeOf = context.text(fields.error);
  const messageOf = fields.message && context.text(fields.message);
  const statusOf = context.computed(fields, 'status');
  const { redeliver } = fields;
  return (frame) => {
    const status = statusOf(frame) ?? 422;
    const message = messageOf?.(frame) ?? (status < 500 ? 'The request was refused.' : notCompleted);
    const failure = new Failure({
      kind: 'stop',
      code: codeOf(frame),
      status,
      message,
      detail: message,
      sent: frame.hasSent,
      redeliver,
    });
    throw frame.error ? failure.after(frame.error) : failure;
  };
}
