import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { chainsOf } from '../../support/estates.ts';
import { connect } from '../../support/language-server.ts';

const file = 'My Flows (é)/order copy #2.flow.yaml';
const text = 'flows:\n  f:\n    params: { amount: number }\n    steps:\n      - log: "😀"\n';
const steps = ['flows', 'f', 'steps'];

describe("the diagram's requests", () => {
  async function opened(source = text) {
    const client = await connect({ [file]: source });
    await client.open(file, source);
    const ask = (name, params = {}) =>
      client.connection.sendRequest(`millrace/diagram/${name}`, { uri: client.uri(file), ...params });
    return { client, ask, picture: await ask('picture') };
  }
  const insertion = (picture) => ({
    versions: picture.versions,
    action: { kind: 'insert', file: picture.file, path: steps, index: 1, item: 'wait' },
  });

  it('give an edit with the version of its text, for a file with a BOM and CRLF', async () => {
    const source = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const { client, ask, picture } = await opened(source);
    const [{ version, edits }] = (await ask('edit', insertion(picture))).changes;
    assert.equal(version, 1);
    assert.equal(TextDocument.applyEdits(client.document(file), edits), `${source}      - wait: 1s\r\n`);
  });

  it('refuse an edit once the text has changed, as by formatting on save', async () => {
    const { client, ask, picture } = await opened();
    await client.open(file, text.replaceAll('  ', '    '));
    assert.match((await ask('edit', insertion(picture))).refusal, /text changed/);
  });

  it('announce a change, name a syntax error, and refuse edits until it is repaired', async () => {
    const { client, ask } = await opened();
    const changed = new Promise((resolve) => client.connection.onNotification('millrace/diagram/changed', resolve));
    await client.open(file, text.replace('steps:', 'steps: ['));
    await changed;
    const broken = await ask('picture');
    assert.ok(broken.syntaxError.line >= 3);
    assert.match((await ask('edit', insertion(broken))).refusal, /syntax/);
    await client.open(file, text);
    assert.equal((await ask('picture')).syntaxError, undefined);
  });

  it('complete what is half typed in a form', async () => {
    const { ask, picture } = await opened();
    const suggest = (path, before) =>
      ask('suggestions', { target: { file: picture.file, path: [...steps, 0, ...path] }, before, after: '' });
    assert.deepEqual(await suggest(['log', 'message'], 'a: "${amo'), [
      { label: 'amount', detail: 'number', text: 'amount', replaces: 3 },
    ]);
    assert.deepEqual(
      (await suggest(['when'], 'request.meth')).map(({ text }) => text),
      ['method'],
    );
  });

  it('rename a step or a flow wherever it is used', async () => {
    const source = 'flows:\n  f:\n    steps:\n      - { id: one, call: g }\n      - log: ${one.body}\n  g: {}\n';
    const { client, ask, picture } = await opened(source);
    const after = async (action) => {
      const { changes } = await ask('edit', { versions: picture.versions, action: { file: picture.file, ...action } });
      return TextDocument.applyEdits(client.document(file), changes[0].edits);
    };
    assert.equal(await after({ kind: 'set', path: [...steps, 0, 'id'], text: 'two' }), source.replaceAll('one', 'two'));
    assert.equal(await after({ kind: 'rename', path: ['flows', 'g'], name: 'h' }), source.replace(/\bg\b/g, 'h'));
  });

  it('rename an Enactor item in its connections too', async () => {
    const client = await connect({ 'e.xml': chainsOf(1) });
    await client.open('e.xml');
    const ask = (name, params) =>
      client.connection.sendRequest(`millrace/diagram/${name}`, { uri: client.uri('e.xml'), ...params });
    const { file: own, versions, views } = await ask('picture', {});
    const { changes } = await ask('edit', {
      versions,
      action: { kind: 'set', file: own, path: [2, 'processId'], text: 'Relay' },
    });
    assert.deepEqual(views, ['enactor']);
    assert.equal(
      TextDocument.applyEdits(client.document('e.xml'), changes[0].edits),
      chainsOf(1).replaceAll('Up0', 'Relay'),
    );
  });

  it('answer null for a file with no diagram', async () => {
    const { client, ask } = await opened();
    assert.equal(await ask('picture', { uri: client.uri('notes.txt') }), null);
  });
});
