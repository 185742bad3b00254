import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { LSPErrorCodes } from 'vscode-languageserver/node';
import { fileKindOf } from '../../language/project/membership.ts';
import { findFiles, root } from '../../scripts/paths.ts';
import { connect } from '../support/language-server.ts';

const names = findFiles('{examples,test}/**/*.yaml').filter(fileKindOf);
const examples = Object.fromEntries(names.map((name) => [name, readFileSync(path.join(root, name), 'utf8')]));
const pieces = [
  '',
  ...'{}[]():,.-#&*!|>"\'\\\t\n ',
  '${',
  '\r\n',
  ': ',
  '- ',
  '? ',
  '<<: ',
  '😀',
  ' => ',
  '__proto__',
  'constructor',
  '&a ',
  '*a',
];

const mutation = fc.record({
  name: fc.constantFrom(...names),
  place: fc.noBias(fc.nat(9999)),
  removed: fc.constantFrom(0, 0, 1, 3, 10, 40, Infinity),
  inserted: fc.array(fc.constantFrom(...pieces), { maxLength: 3 }),
  drift: fc.constantFrom(0, 0, -1, -2, -6, 3, 20, -60),
});

const isBefore = (a, b) => a.line < b.line || (a.line === b.line && a.character <= b.character);
const holds = (outer, inner) =>
  isBefore(outer.start, inner.start) && isBefore(inner.start, inner.end) && isBefore(inner.end, outer.end);

/** VS Code drops the whole outline for one symbol that breaks these rules. */
function assertOutline(symbols) {
  for (const { name, range, selectionRange, children } of symbols) {
    assert.ok(name.trim() !== '' && holds(range, selectionRange), name);
    assertOutline(children);
  }
}

function orRefused(error) {
  if (error.code !== LSPErrorCodes.RequestFailed) throw error;
}

describe('the language server, on any truncation or mutation of an example', () => {
  it('answers every request', async () => {
    const client = await connect(examples);
    const property = fc.asyncProperty(mutation, async ({ name, place, removed, inserted, drift }) => {
      const at = Math.floor((place / 10_000) * examples[name].length);
      const typed = examples[name].slice(0, at) + inserted.join('');
      await client.open(name, typed + examples[name].slice(at + removed));
      const position = client.document(name).positionAt(typed.length + drift);
      const ask = (method, params = {}) => client.ask(method, name, { position, ...params });

      for (const { textEdit } of await ask('completion'))
        assert.ok(holds(textEdit.range, { start: position, end: position }));
      assertOutline(await ask('documentSymbol'));
      await Promise.all([
        ...['hover', 'signatureHelp', 'definition', 'documentHighlight', 'foldingRange', 'semanticTokens/full'].map(
          (method) => ask(method),
        ),
        ask('references', { context: { includeDeclaration: true } }),
        ask('codeAction', {
          range: { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } },
          context: { diagnostics: [] },
        }),
        ask('rename', { newName: 'renamed' }).catch(orRefused),
        client.connection.sendRequest('workspace/symbol', { query: 'a' }),
        client.connection
          .sendRequest('millrace/paramsFromSample', {
            textDocument: { uri: client.uri(name) },
            position,
            sample: '{"n":1}',
          })
          .catch(orRefused),
      ]);
      assert.deepEqual(
        (await client.diagnostics(name)).filter(({ code }) => code === 'check-failed'),
        [],
      );
      await client.close(name);
    });
    await fc.assert(property, { seed: 5, numRuns: 400 });
    assert.deepEqual(client.errors, []);
  });
});
