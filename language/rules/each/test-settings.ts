import { spanOf } from '../../flow/model.ts';
import { testsIn } from '../../project/parsed-file.ts';
import { isIsoDate } from '../../values/iso-date.ts';
import type { Rule } from '../rule.ts';

export const testSettings: Rule = {
  file({ file, report }) {
    for (const { value: test } of testsIn(file)) {
      if (test.now === undefined || isIsoDate(test.now)) continue;
      report('invalid-value', spanOf(test, 'now'), '`now` takes an ISO 8601 time such as 2027-01-31T09:30:00Z.');
    }
  },
};
