import assert from 'node:assert/strict';
import { cronError, nextRuns } from '../../../language/flow/cron.ts';

const runs = (pattern: string, after: string, count: number, zone = 'UTC') =>
  nextRuns(pattern, zone, Date.parse(after), count).map((time) => new Date(time).toISOString().slice(0, 19));

describe('cron', () => {
  it('reads 5, 6 and 7 fields', () => {
    assert.deepEqual(runs('30 9 * * *', '2027-01-01T00:00Z', 1), ['2027-01-01T09:30:00']);
    assert.deepEqual(runs('0/3 * * * * ?', '2027-01-01T00:00Z', 2), ['2027-01-01T00:00:03', '2027-01-01T00:00:06']);
    assert.deepEqual(runs('0 0 12 1 1 ? 2030', '2027-01-01T00:00Z', 2), ['2030-01-01T12:00:00']);
  });

  it('takes names of days, and 0 or 7 for Sunday', () => {
    assert.deepEqual(runs('0 0 9 ? * MON-FRI', '2027-01-01T10:00Z', 1), ['2027-01-04T09:00:00']);
    for (const sunday of ['0', '7', 'SUN'])
      assert.deepEqual(runs(`0 0 * * ${sunday}`, '2027-01-01T00:00Z', 1), ['2027-01-03T00:00:00']);
  });

  for (const day of ['2027-03-28', '2027-10-31']) {
    it(`never pauses a quarter-hourly run as the clocks change on ${day}`, () => {
      const start = Date.parse(`${day}T00:00Z`) - 3_600_000;
      const expected = Array.from({ length: 20 }, (_, index) => start + (index + 1) * 900_000);
      assert.deepEqual(nextRuns('*/15 * * * *', 'Europe/London', start, 20), expected);
    });

    it(`runs a daily time once on ${day}`, () => {
      const days = runs('30 1 * * *', `${day}T00:00Z`, 3, 'Europe/London').map((time) => time.slice(0, 10));
      assert.equal(days.filter((each) => each === day).length, 1);
    });
  }

  it('says what is wrong with a pattern', () => {
    assert.equal(cronError('*/15 * * * *', 'Europe/London'), undefined);
    assert.equal(cronError('@daily'), undefined);
    assert.match(cronError('* * *') ?? '', /5 to 7 fields.*has 3/);
    assert.match(cronError('61 * * * *') ?? '', /minute: 61/);
    assert.match(cronError('0 0 30 2 *') ?? '', /never run/);
    assert.match(cronError('0 0 * * *', 'Mars/Base') ?? '', /not a time zone/);
    assert.match(cronError('0 0 * * 12:30') ?? '', /cannot be read/);
  });
});
