import { outgoingFields, status } from './common.ts';
import { handlers } from './handler.ts';
import { object, template, type Read } from './shape.ts';

export const response = object(
  "What the caller gets. A queue flow's response goes to the message's `replyTo`, if it has one.",
  {
    status: status('The HTTP status. Default: 200, or 204 with no body.'),
    ...outgoingFields,
    handlers: handlers('Handlers that run before the response is written.'),
    error: object('What the caller gets when the run fails. Default: `{"error":{"code":…,"message":…}}`.', {
      status: status("The HTTP status. Default: the failure's."),
      ...outgoingFields,
    }),
    timeout: object('Renames a timeout.', {
      code: template('The error code. Default: TIMEOUT.'),
      message: template('What the caller is told.'),
      status: status('The HTTP status. Default: 504.'),
    }),
  },
  { example: 'body:\n  ok: true' },
);
export type Response = Read<typeof response>;
