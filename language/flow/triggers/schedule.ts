import { duration, integer, object, text, withDefault, type Read } from '../shape.ts';

export const scheduleTrigger = object(
  'Runs the flow on a schedule. Its runs never overlap.',
  {
    every: duration('The time from one start to the next.'),
    delay: duration('The time from one end to the next start. Default: 500ms.'),
    cron: text('5 to 7 fields: [second] minute hour day month weekday [year].'),
    initialDelay: withDefault(duration('The wait before the first run. Not for `cron`.'), '1s'),
    repeat: withDefault(integer('How many runs in all; 0 is for ever.'), 0),
    timeZone: text("The time zone of `cron`, such as Europe/London. Default: the machine's."),
  },
  { exclusive: [{ fields: ['every', 'delay', 'cron'] }], example: '{ every: 1m }' },
);
export type ScheduleTrigger = Read<typeof scheduleTrigger>;
