import assert from 'node:assert/strict';
import { makeProject, startCli } from '../support/cli.ts';
import { LanguageClient } from '../support/language-server.ts';

describe('millrace lsp', () => {
  it('serves on standard I/O, and ends when it is told to', async () => {
    const server = startCli(['lsp', '--stdio']);
    const text =
      'flows:\n  a:\n    trigger: { schedule: { cron: "0 9 * * *" } }\n    steps: [{ log: "é ${nothing}" }]\n';
    const client = new LanguageClient(server.child.stdout, server.child.stdin, makeProject({ 'a.flow.yaml': text }));
    await client.initialize();
    assert.equal((await client.diagnostics('a.flow.yaml'))[0].code, 'unknown-variable');
    const { contents } = await client.ask('hover', 'a.flow.yaml', { position: { line: 2, character: 35 } });
    assert.match(contents.value, /At 09:00/);
    await client.connection.sendRequest('shutdown');
    await client.connection.sendNotification('exit');
    assert.equal((await server.ended).code, 0);
  });

  it('ends when the editor goes away', async () => {
    const server = startCli(['lsp']);
    server.child.stdin.end();
    assert.equal((await server.ended).stdout, '');
  });
});
