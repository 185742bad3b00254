import { DateTime, Settings, type DateTimeMaybeValid } from 'luxon';
import { describe, ValueError } from '../../values/error.ts';
import { approximate, asNumber, divide, isInteger, multiply, round } from '../../values/numbers.ts';
import { toText, type Value } from '../../values/value.ts';
import { declare } from './declaration.ts';

const date = { name: 'date', type: 'date', keepsNull: true } as const;
const timeZone = { name: 'timeZone', type: 'text', optional: true } as const;

const singularUnits = ['year', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond'] as const;
const units = [...singularUnits.map((unit) => `${unit}s` as const), ...singularUnits];
const unit = { name: 'unit', type: 'text', optional: true, oneOf: units } as const;
type Unit = (typeof units)[number];

const shortUnits: Record<string, Unit> = { ms: 'milliseconds', s: 'seconds', m: 'minutes', h: 'hours', d: 'days' };
const unitLengths: Record<string, number> = {
  millisecond: 1,
  second: 1e3,
  minute: 6e4,
  hour: 36e5,
  day: 864e5,
  week: 6048e5,
};
const epochLengths = new Map([
  ['epochSeconds', 1000],
  ['epochMillis', 1],
]);

/** The result must not depend on the machine's time zone or language. */
const neutral = { zone: 'utc', setZone: true, locale: 'en-US' };

function valid(time: DateTimeMaybeValid, problem: () => string): DateTime<true> {
  if (time.isValid && time.year >= 0 && time.year <= 9999) return time;
  throw new ValueError(
    time.invalidReason === 'unsupported zone'
      ? `${time.invalidExplanation}; name one such as "Europe/London".`.replace(/^t/, 'T')
      : problem(),
  );
}

const outOfRange = () => 'The date is outside the years 0 to 9999.';

/** A date without an offset is a wall-clock time in the zone. One with an offset is moved there, if a zone is given. */
function timeOf(iso: string, zone?: string): DateTime<true> {
  return valid(DateTime.fromISO(iso, zone === undefined ? neutral : { ...neutral, zone, setZone: false }), outOfRange);
}

function durationOf(amount: Value, inUnit: Unit | undefined): Partial<Record<Unit, number>> {
  const [, digits, short = ''] = (inUnit === undefined && /^(.+?)(ms|[smhd])$/.exec(toText(amount))) || [];
  const count = asNumber(digits ?? amount);
  if (count === undefined || !Number.isFinite(approximate(count))) {
    throw new ValueError(
      `\`addTime\` takes a duration such as "90m", or a number and a unit, but got ${describe(amount)}.`,
    );
  }
  if (/^(month|year)/.test(inUnit ?? '') && !isInteger(count)) throw new ValueError('Months and years must be whole.');
  return { [inUnit ?? shortUnits[short] ?? 'milliseconds']: approximate(count) };
}

export const dateFunctions = [
  declare({
    name: 'now',
    params: [],
    result: 'text',
    description: 'The present time, in UTC. In a flow test it follows the virtual clock.',
    examples: [['now()', '"2027-01-15T09:30:00.000Z"']],
    run: (_, scope) => new Date(scope.now()).toISOString(),
  }),
  declare({
    name: 'formatDate',
    params: [date, { name: 'format', type: 'format' }, timeZone],
    result: 'text',
    description:
      "Writes a date with Luxon's tokens, such as `yyyy-MM-dd HH:mm:ss`, or as `epochSeconds` or `epochMillis`. It stays in its own offset unless `timeZone` is given. Names are in English.",
    examples: [
      ['formatDate(now(), "dd/MM/yyyy HH:mm", "Africa/Johannesburg")', '"15/01/2027 11:30"'],
      ['formatDate("2027-01-31", "EEE d MMM")', '"Sun 31 Jan"'],
      ['formatDate(now(), "epochSeconds")', '"1800005400"'],
    ],
    run([iso, format, zone]) {
      const time = timeOf(iso, zone);
      const length = epochLengths.get(format);
      return length ? String(Math.floor(time.toMillis() / length)) : time.toFormat(format);
    },
  }),
  declare({
    name: 'parseDate',
    params: [
      { name: 'text', type: 'text', keepsNull: true },
      { name: 'format', type: 'format', optional: true },
      timeZone,
    ],
    result: 'text',
    description:
      'Reads a date in a format as `formatDate` takes it (ISO 8601 by default), and gives it in UTC. Text without an offset is taken to be in `timeZone` (UTC by default).',
    examples: [
      ['parseDate("31/01/2027", "dd/MM/yyyy")', '"2027-01-31T00:00:00.000Z"'],
      ['parseDate("2027-07-01 12:00", "yyyy-MM-dd HH:mm", "Europe/London")', '"2027-07-01T11:00:00.000Z"'],
      ['parseDate(1800005400, "epochSeconds")', '"2027-01-15T09:30:00.000Z"'],
    ],
    run([text, format, zone = 'utc'], scope) {
      const time = readDate(text, format, zone, scope.now());
      return valid(time, () => `There is no date in the format "${format ?? 'ISO 8601'}" in ${describe(text)}.`)
        .toUTC()
        .toISO();
    },
  }),
  declare({
    name: 'addTime',
    params: [date, { name: 'amount', type: 'any' }, unit, timeZone],
    result: 'text',
    description:
      'Adds a duration such as `"90m"`, or a number of `unit`s from `milliseconds` to `years`. A negative one goes back. With `timeZone`, days and longer units follow its clock changes. A date without a time stays one when whole days are added.',
    examples: [
      ['addTime(now(), "-90m")', '"2027-01-15T08:00:00.000Z"'],
      ['addTime("2027-01-31", 1, "months")', '"2027-02-28"'],
      ['addTime("2027-03-27T12:00:00Z", 1, "days", "Europe/London")', '"2027-03-28T12:00:00.000+01:00"'],
    ],
    run([iso, amount, inUnit, zone]) {
      const time = valid(timeOf(iso, zone).plus(durationOf(amount, inUnit)), outOfRange);
      return !iso.includes('T') && time.equals(time.startOf('day')) ? time.toISODate() : time.toISO();
    },
  }),
  declare({
    name: 'timeBetween',
    params: [{ name: 'start', type: 'date' }, { name: 'end', type: 'date' }, unit],
    result: 'number',
    description:
      'The time from `start` to `end`, in `milliseconds` by default. It may have a fraction, and is negative when `end` is earlier.',
    examples: [
      ['timeBetween("2027-01-15T08:00:00Z", now(), "hours")', '1.5'],
      ['floor(timeBetween("2000-06-01", now(), "years"))', '26'],
    ],
    run([start, end, inUnit = 'milliseconds']) {
      const [from, to] = [timeOf(start), timeOf(end)];
      const length = unitLengths[inUnit.replace(/s$/, '')];
      return length ? divide(to.toMillis() - from.toMillis(), length) : to.diff(from, inUnit).get(inUnit);
    },
  }),
];

function readDate(text: string, format: string | undefined, zone: string, now: number): DateTimeMaybeValid {
  const options = { ...neutral, zone };
  if (format === undefined)
    return /^\d{4}-?[\dW]{2}/.test(text) ? DateTime.fromISO(text, options) : DateTime.invalid('no date');
  const length = epochLengths.get(format);
  if (length) {
    const count = asNumber(text);
    if (count === undefined) return DateTime.invalid('no number');
    return DateTime.fromMillis(approximate(round(multiply(count, length), 0, 'floor')), options);
  }
  // Luxon fills what the format leaves out from its own clock, which must be the flow's.
  const clock = Settings.now;
  Settings.now = () => now;
  try {
    return DateTime.fromFormat(text, format, options);
  } finally {
    Settings.now = clock;
  }
}
