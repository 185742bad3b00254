import { choice, object, required, template, withDefault } from '../shape.ts';
import { stepKind } from './step-kind.ts';

export const logLevels = ['debug', 'info', 'warn', 'error'] as const;

export const logStep = stepKind({
  shape: object(
    'Writes a line to the log.',
    {
      level: withDefault(choice('How serious the line is.', logLevels), 'info'),
      message: required(template('The text of the line.')),
    },
    { shorthand: 'message', example: 'Got here' },
  ),
});
