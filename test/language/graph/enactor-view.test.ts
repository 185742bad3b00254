import assert from 'node:assert/strict';
import { createEstate } from '../../../language/enactor/estate.ts';
import { readDiagram } from '../../../language/enactor/read.ts';
import { drawNode } from '../../../language/graph/draw/node.ts';
import { EnactorDiagram } from '../../../language/graph/enactor/enactor-diagram.ts';
import { applyEdits } from '../../../language/source/span.ts';
import { app, diagram } from '../../support/diagrams.ts';
import { chainsOf } from '../../support/estates.ts';
import { assertTidy } from '../../support/graphs.ts';

const file = 'estate.xml';
const text = chainsOf(2).replace('  <core:queue>', '  <!-- Kept. --><x:own xmlns:x="urn:x"/>\n$&');

function diagramOf(source) {
  const read = readDiagram({ path: file, text: source });
  return new EnactorDiagram(createEstate([read]), read);
}
const view = (source, options = {}) => diagramOf(source).graph(options);
const idsOf = (all) => all.map(({ id }) => id);

async function edited(source, action) {
  const { edits } = diagramOf(source).edit(await view(source), { file, ...action });
  return applyEdits(source, edits);
}

describe('the Enactor view', () => {
  it('draws items at their saved positions, and lists providers apart', async () => {
    const { nodes, links, undrawn, devices } = await view(text);
    assert.deepEqual(
      nodes.slice(0, 2).map(({ id, x, y, outputs }) => [id, x, y, outputs]),
      [
        ['application:Till0', 40, 60, ['Sales']],
        ['queue:Local0', 340, 60, undefined],
      ],
    );
    assert.deepEqual(
      links.slice(0, 4).map(({ label }) => label.text),
      ['Jdbc', 'Jdbc', 'Http', 'Jdbc'],
    );
    assert.deepEqual(
      [idsOf(undrawn), devices],
      [
        ['provider:Jdbc', 'provider:Http'],
        ['POS', 'CENTRE'],
      ],
    );
  });

  it('lays out what has no position, and keeps the rest still when one is dragged', async () => {
    const loose = chainsOf(2, { positions: false });
    const before = await view(loose);
    assertTidy(before);
    const after = await view(await edited(loose, { kind: 'position', path: [0], to: { x: 5, y: 900 } }));
    const positions = ({ nodes }) => nodes.map(({ x, y }) => [x, y]);
    assert.deepEqual(positions(after), positions(before).with(0, [5, 900]));
  });

  it('gives long port names rows of their own, and keeps the ends that tell them apart', async () => {
    const output = ['_Failed', '_Retry', ''].map((end) => `TransformedRetailTransaction${end}`);
    const [node] = (await view(diagram(app('A', 'EM', { input: ['Transactions', 'RetryTransactions'], output }))))
      .nodes;
    const labels = drawNode(node).children.filter((each) => each?.attributes?.class?.startsWith('small'));
    assert.match(
      labels.map(({ children }) => children[0]).join(' '),
      /^Transactions RetryTransactions Transformed\w*…\w*_Failed Transformed\w*…\w*_Retry TransformedRetailTransaction$/,
    );
    assert.equal(new Set(labels.map(({ attributes }) => attributes.y)).size, 5);
    assert.ok(labels.at(-1).attributes.y < node.height);
  });

  it('filters by device type', async () => {
    assert.deepEqual(idsOf((await view(chainsOf(1), { device: 'CENTRE' })).nodes), [
      'queue:Central0',
      'application:Ledger0',
    ]);
  });

  it('lights a traced route and nothing else', async () => {
    const { lit, nodes, links } = await view(text, { trace: { node: 'application:Till1', port: 'Sales' } });
    assert.deepEqual(lit.toSorted(), idsOf([...nodes.slice(5), ...links.slice(4)]).sort());
  });

  it('writes only x and y for a drag', async () => {
    const after = await edited(text, { kind: 'position', path: [1], to: { x: 351, y: 77 } });
    assert.equal(after, text.replace('<core:x>340</core:x><core:y>60<', '<core:x>351</core:x><core:y>77<'));
  });

  it('escapes what is typed, so that it reads back the same', async () => {
    const typed = 'a\nb: #c & <d>';
    const after = await edited(text, { kind: 'set', path: [1, 'queueDescription'], text: typed });
    assert.equal(diagramOf(after).form({ file, path: [1] }).fields[0].input.text, typed);
  });

  it('offers only legal links that are not there yet', async () => {
    const targets = async (node, port?) =>
      diagramOf(text)
        .linkTargets(await view(text), { node, port })
        .map((end) => [end.node, end.port].join());
    assert.deepEqual(await targets('application:Till0', 'Sales'), [
      'queue:Central0,',
      'queue:Local1,',
      'queue:Central1,',
    ]);
    assert.deepEqual(await targets('queue:Local0'), [
      'application:Ledger0,Sales',
      'connector:Up1,',
      'application:Ledger1,Sales',
    ]);
    await assert.rejects(
      edited(text, { kind: 'link', from: { node: 'queue:Local0' }, to: { node: 'queue:Local1' } }),
      /cannot be linked/,
    );
  });

  it("gives a new link the provider of the queue's other links", async () => {
    const { links } = await view(
      await edited(text, {
        kind: 'link',
        from: { node: 'application:Till0', port: 'Sales' },
        to: { node: 'queue:Local1' },
      }),
    );
    assert.deepEqual([links.at(-1).id, links.at(-1).label.text], ['application:Till0 → queue:Local1', 'Jdbc']);
  });

  it('adds each item of the palette in a free place, and selects it', async () => {
    for (const { name: item } of diagramOf(text).palette()) {
      const { edits, select } = diagramOf(text).edit(await view(text), { kind: 'create', item, at: { x: 100, y: 90 } });
      const graph = await view(applyEdits(text, edits));
      assertTidy(graph);
      assert.match(
        [...graph.nodes, ...graph.undrawn].find(({ place }) => place.path[0] === select[0]).id,
        new RegExp(`^${item}:New`),
      );
    }
  });

  it('deletes an item with its connections, and nothing else', async () => {
    const kept = text.split('\n').filter((line) => !line.includes('Up0'));
    assert.equal(await edited(text, { kind: 'remove', path: [2] }), kept.join('\n'));
  });
});
