import assert from 'node:assert/strict';
import { parseJson } from '../../../language/formats/json.ts';
import { convert } from '../../../language/values/convert.ts';

const cases = {
  text: { '500': '"500"', '10.50': '"10.50"', true: '"true"', null: 'null', '[]': undefined, '{}': undefined },
  integer: {
    '"500"': '500',
    '5.0': '5',
    '"9007199254740993"': '9007199254740993',
    '5.5': undefined,
    '"007"': undefined,
    '""': undefined,
    true: undefined,
  },
  number: {
    '"10.50"': '10.50',
    '"0.5"': '0.5',
    '" 5"': undefined,
    '{"@unit":"kg","#text":"2"}': '2',
    '{"child":"1","#text":"2"}': undefined,
  },
  boolean: { '"true"': 'true', '"false"': 'false', false: 'false', '1': undefined, '"yes"': undefined },
  date: {
    '"2028-02-29"': '"2028-02-29"',
    '"2027-01-31T09:30:00.5+02:00"': '"2027-01-31T09:30:00.5+02:00"',
    '"2027-02-29"': undefined,
    '"2027-13-01"': undefined,
    '"2027-01-31T25:00"': undefined,
    '20270131': undefined,
  },
  list: { null: '[]', '"a"': '["a"]', '[1]': '[1]' },
  object: { '{}': '{}', '[]': undefined, '10.50': undefined },
  any: { '10.50': '10.50' },
};

describe("converting to a param's type", () => {
  for (const [type, results] of Object.entries(cases)) {
    it(type, () => {
      for (const [json, expected] of Object.entries(results))
        assert.equal(JSON.stringify(convert(parseJson(json), type)), expected, json);
    });
  }
});
