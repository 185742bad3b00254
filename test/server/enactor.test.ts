import assert from 'node:assert/strict';
import { app, diagram, link, properties, provider, queue, settings, storeAndForward } from '../support/diagrams.ts';
import { connect, connectAt } from '../support/language-server.ts';
import { writeFiles } from '../support/temporary.ts';

const estate = diagram(storeAndForward(), provider('Kafka', { endpointReference: { url: '${Server.URL}/in' } }));
const flows = `flows:
  sell:
    trigger: { http: { method: POST, path: /sales } }
    steps:
      - publish: { output: Till.Sales }
  book:
    trigger:
      input: { application: Ledger, name: Sales }
`;
const files = {
  'millrace.yaml': settings,
  'estate.xml': estate,
  'enactor.xml': properties({ 'Server.URL': 'http://em' }),
  'a.flow.yaml': flows,
};

/** The cursor goes where `¦` stands in `marked`, which replaces `old` in one file. */
const at = (file, marked, old = marked.replace('¦', '')) =>
  connectAt({ ...files, [file]: files[file].replace(old, () => marked) });
const codes = (diagnostics) => diagnostics.map(({ code }) => code);

describe('an Enactor diagram in the language server', () => {
  it('is checked as it is typed, along with the flows that use it', async () => {
    const client = await connect(files);
    await client.open('estate.xml', estate.replaceAll('>Ledger<', '>Books<').replace('toId>Local', 'toId>Locl'));
    assert.deepEqual(codes(await client.diagnostics('a.flow.yaml', (all) => all.length > 0)), ['unknown-target']);
    const [{ range }] = await client.diagnostics('estate.xml');
    const [fix] = await client.ask('codeAction', 'estate.xml', { range, context: { diagnostics: [] } });
    assert.equal(client.textsAfter(fix.edit)['estate.xml'], estate.replaceAll('>Ledger<', '>Books<'));
    await client.close('estate.xml');
    await client.diagnostics('a.flow.yaml', (all) => all.length === 0);
  });

  it('follows a closed enactor.xml on the disk', async () => {
    const client = await connect(files);
    await client.open('estate.xml');
    await client.diagnostics('estate.xml');
    writeFiles(client.folder, { 'enactor.xml': properties({}) });
    await client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: client.uri('enactor.xml'), type: 2 }] });
    assert.deepEqual(codes(await client.diagnostics('estate.xml', (all) => all.length > 0)), ['unknown-property']);
  });

  it('stands alone when no project names it, and other XML is left alone', async () => {
    const client = await connect({
      'My (é) #2/a.xml': diagram(queue('Q'), link('Q', 'Gone')),
      'pom.xml': '<project>&',
    });
    await client.open('pom.xml');
    await client.open('My (é) #2/a.xml');
    assert.deepEqual(codes(await client.diagnostics('My (é) #2/a.xml')), ['unknown-target']);
    assert.equal(await client.ask('documentSymbol', 'pom.xml'), null);
    assert.deepEqual(
      client.published.filter(({ uri }) => uri.endsWith('pom.xml')),
      [],
    );
    const cleared = client.nextDiagnostics('My (é) #2/a.xml', (all) => all.length === 0);
    await client.open('My (é) #2/a.xml', '<other/>');
    await cleared;
  });

  const completions = [
    ['estate.xml', 'toId>¦</', 'toId>Local</', ['Local', 'Central']],
    ['estate.xml', 'fromOutputId>Sa¦les', undefined, ['Sales']],
    ['estate.xml', 'providerId>¦Http', undefined, ['Jdbc', 'Http', 'Kafka']],
    ['estate.xml', 'hostId>¦POS', undefined, ['POS', 'EM']],
    ['estate.xml', '${Ser¦}', '${Server.URL}', ['Server.URL']],
    ['estate.xml', 'MetaData><core:p¦', 'MetaData>', ['<core:batchSize>', '<core:pollInterval>']],
    ['estate.xml', '<core:inputs>¦', undefined, ['<core:input>']],
    ['a.flow.yaml', 'output: ¦ }', 'output: Till.Sales }', ['Till.Sales']],
    ['a.flow.yaml', 'application: ¦,', 'application: Ledger,', ['Till', 'Ledger']],
    ['a.flow.yaml', 'name: S¦ }', 'name: Sales }', ['Sales']],
    ['millrace.yaml', '.xml\n  providers:\n    ¦', '.xml', ['Jdbc', 'Http', 'Kafka']],
  ];
  for (const [file, marked, old, labels] of completions) {
    it(`completes ${JSON.stringify(marked)}`, async () => {
      const items = await (await at(file, marked, old)).ask('completion');
      assert.deepEqual(items.map(({ label }) => label).sort(), labels.toSorted());
    });
  }

  it('completes a whole item', async () => {
    const items = await (await at('estate.xml', '  <¦\n</core:diagram>', '</core:diagram>')).ask('completion');
    assert.equal(
      items.find(({ label }) => label === '<core:queue>').textEdit.newText,
      '<core:queue>\n    <core:queueId>$1</core:queueId>\n    <core:queueName>$2</core:queueName>\n  </core:queue>',
    );
  });

  const hovers = [
    ['estate.xml', '${Serv¦er.URL}', /Server.URL\*\* = http:\/\/em\n\nResolves to \*\*http:\/\/em\/in/],
    ['estate.xml', 'toId>U¦p', /Queue connector\*\* Up\n\n- Runs on POS/],
    ['estate.xml', '<core:host¦Id>', /device types/],
    ['a.flow.yaml', 'Till.Sa¦les', /3\\. Queue Central, on EM, through Http/],
  ];
  for (const [file, marked, expected] of hovers) {
    it(`explains ${marked}`, async () =>
      assert.match((await (await at(file, marked)).ask('hover')).contents.value, expected));
  }

  it('leads from a flow to the diagram, and from there to enactor.xml', async () => {
    for (const [from, marked, expected] of [
      ['a.flow.yaml', 'Led¦ger', 'estate.xml 5'],
      ['estate.xml', '${Serv¦er', 'enactor.xml 1'],
    ]) {
      const { ask, client } = await at(from, marked);
      assert.deepEqual(
        (await ask('definition')).map(({ uri, range }) => `${client.nameOf(uri)} ${range.start.line}`),
        [expected],
      );
    }
  });

  it("finds and renames a port everywhere, and leaves another application's namesake", async () => {
    const { ask, client } = await at('estate.xml', 'output>Sa¦les');
    assert.equal((await ask('references', { context: { includeDeclaration: false } })).length, 2);
    assert.deepEqual(client.textsAfter(await ask('rename', { newName: 'Takings' })), {
      'estate.xml': estate.replace('output>Sales', 'output>Takings').replace('OutputId>Sales', 'OutputId>Takings'),
      'a.flow.yaml': flows.replace('Till.Sales', 'Till.Takings'),
    });
  });

  it('refuses a name that is taken, or that would need escaping', async () => {
    const { ask } = await at('a.flow.yaml', 'Ti¦ll');
    await assert.rejects(ask('rename', { newName: 'Up' }), /already/);
    await assert.rejects(ask('rename', { newName: 'a<b' }), /only letters/);
  });

  it('outlines items and ports', async () => {
    const client = await connect({
      'a.xml': diagram(app('A', 'POS', { output: 'Out' }), queue('Q'), link('A.Out', 'Q')),
    });
    await client.open('a.xml');
    const symbols = await client.ask('documentSymbol', 'a.xml');
    assert.deepEqual(
      symbols.map(({ name, children }) => [name, ...children.map((child) => child.name)]),
      [['A', 'Out'], ['Q'], ['A.Out → Q']],
    );
  });

  it('traces the route from the application at the cursor', async () => {
    const { client, position } = await at('estate.xml', 'hostId>P¦OS');
    const uri = client.uri('estate.xml');
    const [output] = await client.connection.sendRequest('millrace/outputs', { textDocument: { uri }, position });
    const [{ hops }] = await client.connection.sendRequest('millrace/traceRoute', { uri, ...output });
    assert.deepEqual(
      hops.map(({ location }) => client.textAt('estate.xml', location.range)),
      ['Till.Sales-Local', 'Local-Up', 'Up-Central', 'Central-Ledger.Sales'],
    );
  });
});
