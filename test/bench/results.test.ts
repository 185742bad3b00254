import assert from 'node:assert/strict';
import { interleaved } from './support/measure.ts';
import { resultsTable } from './support/results.ts';

describe('the benchmark', () => {
  it('takes turns, and reports medians', async () => {
    const readings = [9, 10, 1, 30, 2, 20];
    const next = async () => ({ ms: readings.shift() });
    assert.deepEqual(await interleaved(3, { a: next, b: next }), { a: { ms: 2 }, b: { ms: 20 } });
  });

  it('judges a ratio beside a peer, and otherwise the figure', () => {
    const peer = { name: 'other', value: 1000 };
    const results = [
      { measure: 'Rate', unit: 'runs/s', millrace: 7990, peer, target: { atLeast: 8 } },
      { measure: 'Delay', unit: 'ms', millrace: 80, target: { atMost: 100 } },
    ];
    const rows = resultsTable(new Map([['x', results]]))
      .replace(/ +/g, ' ')
      .split('\n');
    assert.deepEqual(rows.slice(2), [
      '| x | Rate | 7,990 runs/s | other | 1,000 runs/s | 7.99× | ≥ 8× | short |',
      '| x | Delay | 80 ms | | | | ≤ 100 ms | met |',
    ]);
  });
});
