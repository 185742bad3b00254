import assert from 'node:assert/strict';
import { projectView } from '../../../language/graph/project-view.ts';
import { diagram as estateOf, estateProject, storeAndForward } from '../../support/diagrams.ts';
import { assertTidy, diagramOf, edited } from '../../support/graphs.ts';

const text = `connectors:
  bank: { type: http, url: "https://user:secret@bank.example.com/v1?key=secret" }
flows:
  take:
    trigger:
      http: { path: /orders }
    steps:
      - publish: { topic: orders.new }
      - call: helper
  charge:
    trigger:
      topic: { name: orders.* }
    steps:
      - http: { connector: bank }
      - publish: { queue: paid }
      - sql: select 1
  helper:
    response: { status: 200 }
`;

describe('the project view', () => {
  const { diagram } = diagramOf(text, 'project');
  const targetsOf = async (node) => diagram.linkTargets(await diagram.graph({}), { node }).map((end) => end.node);

  it('links flows, queues, topics, dead letters and outside systems', async () => {
    const graph = await diagram.graph({});
    assert.deepEqual(graph.links.map(({ id }) => id).sort(), [
      'connector:api → flow:take',
      'flow:charge → connector:bank',
      'flow:charge → connector:db',
      'flow:charge → queue:broker:charge.dlq',
      'flow:charge → queue:broker:paid',
      'flow:take → flow:helper',
      'flow:take → topic:broker:orders.new',
      'topic:broker:orders.new → flow:charge',
    ]);
    assertTidy(graph);
  });

  it('follows an Enactor output to the input that it leads to', async () => {
    const flows = `flows:
  sell: { steps: [{ publish: { output: Till.Sales } }] }
  book: { trigger: { input: { application: Ledger, name: Sales } } }
`;
    const { links } = await projectView(
      estateProject({ 'estate.xml': estateOf(storeAndForward()), 'a.flow.yaml': flows }),
    );
    assert.deepEqual(
      links.map(({ id }) => id),
      [
        'output:Till.Sales → input:Ledger.Sales',
        'flow:sell → output:Till.Sales',
        'input:Ledger.Sales → flow:book',
        'flow:book → queue:EM:Central.dlq',
      ],
    );
  });

  it('collapses what only one flow uses', async () => {
    const { nodes } = await diagram.graph({ collapsed: ['flow:charge'] });
    assert.deepEqual(
      nodes.map(({ title }) => title),
      ['take', 'charge', 'helper', 'api', 'orders.new'],
    );
    assert.deepEqual(nodes[1].chips, ['4 hidden']);
  });

  it('shows only the host of a URL', async () => {
    assert.doesNotMatch(JSON.stringify(await diagram.graph({})), /secret/);
  });

  it('lets a queue start only a flow that has no trigger', async () => {
    assert.deepEqual(await targetsOf('queue:broker:paid'), ['flow:helper']);
    assert.deepEqual(await targetsOf('connector:bank'), []);
    const link = { kind: 'link', from: { node: 'queue:broker:paid' }, to: { node: 'flow:helper' } };
    assert.equal(
      await edited(text, link, 'project'),
      text.replace('  helper:\n', '$&    trigger:\n      queue:\n        name: paid\n'),
    );
    await assert.rejects(edited(text, { ...link, to: { node: 'flow:take' } }, 'project'), /cannot be linked/);
  });

  it('writes a link from a flow as its last step', async () => {
    const link = { kind: 'link', from: { node: 'flow:helper' }, to: { node: 'queue:broker:paid' } };
    assert.equal(
      await edited(text, link, 'project'),
      text.replace('  helper:\n', '$&    steps:\n      - publish:\n          queue: paid\n'),
    );
  });
});
