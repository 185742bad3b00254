import assert from 'node:assert/strict';
import { connect, connectAt, stepsWith } from '../support/language-server.ts';

const isFault = ({ severity }) => severity <= 2;

/** The code of each error and warning, and the text that it covers. */
async function faultsIn(text, onDisk = text) {
  const client = await connect({ 'a.flow.yaml': onDisk });
  await client.open('a.flow.yaml', text);
  const faults = (await client.diagnostics('a.flow.yaml')).filter(isFault);
  return faults.map(({ code, range }) => `${code} ${range.start.line + 1} ${client.textAt('a.flow.yaml', range)}`);
}

describe('diagnostics over LSP', () => {
  it('raises nothing for a comment', async () =>
    assert.deepEqual(await faultsIn(stepsWith('# url: ${missing}', '- log: ${id}')), []));

  it('reports a misspelt key under an anchor once, at the anchor', async () => {
    assert.deepEqual(await faultsIn(stepsWith('- &step { log: "${id}", timout: 1s }', '- *step', '- *step')), [
      'unknown-field 6 timout',
    ]);
  });

  it('covers a duplicate key, and a fault after an emoji', async () => {
    assert.deepEqual(await faultsIn(stepsWith('- log: ${id}', '  log: b')), ['duplicate-name 7 log']);
    assert.deepEqual(await faultsIn(stepsWith('- log: "😀 ${idd}"')), ['unknown-variable 6 idd']);
  });

  it('gives the same places with CRLF or a byte-order mark, on disk or in the editor', async () => {
    const text = `flws: 1\n${stepsWith('- log: ${idd}')}`;
    const wanted = ['unknown-field 1 flws', 'unknown-variable 7 idd'];
    for (const variant of [text, text.replaceAll('\n', '\r\n'), `\uFEFF${text}`])
      assert.deepEqual(await faultsIn(variant), wanted);
    const client = await connect({ 'a.flow.yaml': `\uFEFF${text}` });
    assert.deepEqual((await client.diagnostics('a.flow.yaml'))[0].range, {
      start: { line: 0, character: 0 },
      end: { line: 0, character: 4 },
    });
  });

  it('follows an edit into other files, and sends nothing for those that it leaves alone', async () => {
    const client = await connect({
      'millrace.yaml': 'constants: { fee: 1 }',
      'a.flow.yaml': stepsWith('- log: ${fee} ${id}'),
      'b.flow.yaml': 'flows:\n  b: { steps: [{ wait: soon }] }',
    });
    await client.diagnostics('b.flow.yaml');
    await client.open('millrace.yaml');
    await client.change('millrace.yaml', {
      range: { start: { line: 0, character: 13 }, end: { line: 0, character: 16 } },
      text: 'tax',
    });
    await client.diagnostics('a.flow.yaml', (all) => all.some(({ code }) => code === 'unknown-variable'));
    await client.ask('foldingRange', 'b.flow.yaml');
    assert.equal(client.published.filter(({ uri }) => client.nameOf(uri) === 'b.flow.yaml').length, 1);
  });
});

describe('quick fixes', () => {
  async function fixed(marked, title) {
    const { client, position, ask } = await connectAt(marked);
    const actions = await ask('codeAction', {
      range: { start: position, end: position },
      context: { diagnostics: [] },
    });
    const action = actions.find((each) => title.test(each.title));
    assert.ok(action, `only ${actions.map((each) => each.title)}`);
    return {
      texts: client.textsAfter(action.edit),
      created: action.edit.documentChanges.filter(({ kind }) => kind).map(({ uri }) => client.nameOf(uri)),
    };
  }

  it('edits the file at fault', async () => {
    assert.deepEqual((await fixed(stepsWith('- log: ${i¦dd}'), /id/)).texts, {
      'a.flow.yaml': stepsWith('- log: ${id}'),
    });
  });

  it('edits another file, in its own line endings', async () => {
    const { texts } = await fixed(
      { 'millrace.yaml': 'name: shop\r\n', 'a.flow.yaml': stepsWith('- http: { connector: ¦crm }') },
      /Declare/,
    );
    assert.match(texts['millrace.yaml'], /^name: shop\r\nconnectors:\r\n {2}crm:\r\n {4}type: http\r\n/);
  });

  const withSecret = { 'millrace.yaml': 'auth:\n  crm: { type: bearer, token: ¦hunter2 }\n' };

  it('creates .env for a secret', async () => {
    const { texts, created } = await fixed(withSecret, /\.env/);
    assert.deepEqual(created, ['.env']);
    assert.match(texts['.env'], /^\w+=hunter2\n$/);
    assert.doesNotMatch(texts['millrace.yaml'], /hunter2/);
  });

  it('keeps what .env holds', async () => {
    const { texts, created } = await fixed({ ...withSecret, '.env': 'OTHER=1' }, /\.env/);
    assert.deepEqual(created, []);
    assert.match(texts['.env'], /^OTHER=1$/m);
    assert.match(texts['.env'], /^\w+=hunter2$/m);
  });
});
