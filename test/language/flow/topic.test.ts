import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { topicMatcher } from '../../../language/flow/triggers/topic.ts';

describe('topic patterns', () => {
  it('match as the same pattern does when written as a regular expression', async () => {
    const words = (...choices: string[]) => fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 5 });
    const agrees = (parts: string[], topic: string[]) => {
      const pattern = parts.map((part) => ({ '*': '\\.\\w+', '#': '(\\.\\w+)*' })[part] ?? `\\.${part}`).join('');
      assert.equal(
        topicMatcher(parts.join('.'))(topic.join('.')),
        new RegExp(`^${pattern}$`).test(`.${topic.join('.')}`),
      );
    };
    await fc.assert(fc.property(words('a', 'ab', '*', '#'), words('a', 'ab'), agrees), { seed: 1, numRuns: 1000 });
  });

  it('do not backtrack', () => {
    assert.equal(topicMatcher(`${'#.'.repeat(50)}b`)('a.'.repeat(100) + 'a'), false);
  });
});
