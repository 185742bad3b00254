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

  it('finds a long secret that a database has cut short', () => {
    const secrets = new Secrets();
    const [first, second] = ['a', 'b'].map((letter) => `${'header.'.repeat(6)}${letter.repeat(60)}`);
    secrets.add([first, second]);
    assert.equal(secrets.mask(`Duplicate entry '${second.slice(0, 64)}' for key`), "Duplicate entry '***' for key");
    assert.equal(secrets.mask(`${first} ${second} header.`), '*** *** header.');
  });

  it("hides all of the runner's secret when a run's is a part of it", () => {
    const ofRunner = new Secrets();
    ofRunner.add('token-42-abc');
    const ofRun = new Secrets(ofRunner);
    ofRun.add(42);
    assert.equal(ofRun.mask('42 and token-42-abc'), '*** and ***');
  });

  it('takes a secret that XML cannot hold', () => {
    const secrets = new Secrets();
    secrets.add('a\0b');
    assert.equal(secrets.mask('is a\0b'), 'is ***');
  });
});
