import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { render } from '../../../language/enactor/evaluate.ts';
import { parseTemplate } from '../../../language/enactor/expression.ts';
import { readProperties } from '../../../language/enactor/read.ts';
import { properties } from '../../support/diagrams.ts';

const variables = { id: '007', sale: { till: { number: 3 } }, nothing: null };
const scope = {
  properties: readProperties({ path: 'enactor.xml', text: properties({ 'Server.URL': 'http://em', Blank: '' }) }),
  variable: (name) => variables[name],
};

describe("Enactor's expressions", () => {
  const results = {
    '${Server.URL}/x': 'http://em/x',
    '\\$\\{Server.URL\\}/\\#\\{id\\}': 'http://em/007',
    "#{getConfigValue('Server.URL','no')} #{getConfigValue('Other','yes')} [#{getConfigValue('Blank','no')}]":
      'http://em yes []',
    'Device(#{id})': 'Device(007)',
    "#{sale.till.number} #{sale['till'].number} [#{sale.store.name}#{nothing.x}]": '3 3 []',
    "#{concat('a}', id, 'it\\'s')} #{id.concat('!')}": "a}007it's 007!",
    "#{sale.till.number >= 3 && id != '7' ? 'big' : 'small'}": 'big',
    '#{not empty id and (1 lt 2 or unknown)} #{!(1 + 2 * 3 == 7)}': 'true false',
    'plain {text} $ #': 'plain {text} $ #',
  };
  for (const [text, expected] of Object.entries(results)) {
    it(`gives ${expected} for ${text}`, () => assert.equal(render(parseTemplate(text), scope), expected));
  }

  it('says what has no value', () => {
    assert.throws(() => render(parseTemplate('${Gone}'), scope), /no property `Gone`/);
    assert.throws(() => render(parseTemplate('#{gone}'), scope), /`gone` has no value/);
  });

  for (const marked of [
    '#{concat(a, «}»/x',
    'x«#{»a',
    '«${»a',
    '«${»}',
    '#{a «b»}',
    "#{«'»a}",
    '#{a ? b«}»',
    `«#{»${'('.repeat(300)}`,
  ]) {
    it(`puts the fault of ${marked.slice(0, 20)} at its place`, () => {
      const { fault } = parseTemplate(marked.replace(/[«»]/g, ''));
      assert.deepEqual([fault.start, fault.end], [marked.indexOf('«'), marked.indexOf('»') - 1]);
    });
  }

  it('reads any text to its end, or to a fault inside it', () => {
    const pieces = fc.constantFrom('#{', '${', '}', '\\', "'", 'a', '.', '(', ')', '?', ':', ' ', '&&', '1', '[', '😀');
    const check = (text) => assert.ok((parseTemplate(text).fault?.end ?? 0) <= text.length);
    fc.assert(fc.property(fc.string({ unit: pieces }), check), { seed: 1, numRuns: 1000 });
  });
});
