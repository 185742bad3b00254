import { status } from '../common.ts';
import { boolean, choice, either, object, required, template } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const stopStep = stepKind({
  shape: either(
    'Ends the run: `success` goes straight to the response, and an `error` fails it.',
    [
      choice('Goes straight to the response.', ['success']),
      object('Fails the run.', {
        error: required(template('The error code.')),
        message: template('What the caller is told.'),
        status: status('The HTTP status. Default: 422.'),
        redeliver: boolean('False sends a message to the dead-letter queue at once.'),
      }),
    ],
    { example: 'success' },
  ),
});
