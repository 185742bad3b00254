import assert from 'node:assert/strict';
import { compilePattern } from '../../../language/values/pattern.ts';

describe('patterns', () => {
  it('takes look-aheads, Unicode classes and needless escapes', () => {
    assert.ok(compilePattern(String.raw`^(?=.*\d)\w+\-\w+$`).test('a1-b'));
    assert.ok(compilePattern(String.raw`^\p{L}+$`).test('Zoë'));
  });

  it('gives the same answers when it is watched', () => {
    const pattern = compilePattern(String.raw`^(\d+,)*(\d+)$`);
    assert.equal(pattern.exec('1,2,3')[2], '3');
    assert.equal(pattern.test('1,,3'), false);
  });

  it('names the fault in a pattern', () => assert.throws(() => compilePattern('(a'), /not valid: unterminated group/));

  it('stops a match that takes exponential time', () =>
    assert.throws(() => compilePattern('^(a+)+$').test(`${'a'.repeat(60)}!`), /took more than 1000 ms/));

  it('stops a match that takes quadratic time on a long text', () =>
    assert.throws(() => compilePattern(' +$').replaceAll(`${' '.repeat(2_000_000)}!`, ''), /took more than 1000 ms/));
});
