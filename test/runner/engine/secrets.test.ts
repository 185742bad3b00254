import assert from 'node:assert/strict';
import { percentEncode, writeForm } from '../../../language/formats/form.ts';
import { writeXml } from '../../../language/formats/xml-writer.ts';
import { Secrets } from '../../../runner/engine/secrets.ts';

const writers = {
  'a path or query': percentEncode,
  'a form': (text) => writeForm({ pin: text }),
  XML: (text) => writeXml({ pin: { '@old': text, '#text': text } }),
  JSON: (text) => JSON.stringify({ pin: text }),
};

describe('masking', () => {
  for (const [format, write] of Object.entries(writers)) {
    it(`finds a secret in ${format}, and in an answer that quotes it`, () => {
      for (const secret of ['hunter2', 'hunter2!', 'hunter2 (é)~', 'hunter2&"\\/\'<']) {
        const secrets = new Secrets();
        secrets.add(secret);
        for (const text of [write(secret), JSON.stringify({ got: write(secret) })])
          assert.doesNotMatch(secrets.mask(text), /hunter2/);
      }
    });
  }

  it('takes a secret that XML cannot hold', () => {
    const secrets = new Secrets();
    secrets.add('a\0b');
    assert.equal(secrets.mask('is a\0b'), 'is ***');
  });
});
