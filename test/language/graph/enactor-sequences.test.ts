import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { fieldOf } from '../../../language/enactor/diagram.ts';
import { createEstate } from '../../../language/enactor/estate.ts';
import { positionOf, readDiagram } from '../../../language/enactor/read.ts';
import { EnactorDiagram } from '../../../language/graph/enactor/enactor-diagram.ts';
import { applyEdits } from '../../../language/source/span.ts';

const file = 'estate.xml';
const example = readFileSync(new URL('../../../examples/estate/estate.xml', import.meta.url), 'utf8');

/** The example in one of several styles, with a numbered comment and a foreign element before each queue. */
const anyFile = fc
  .record({
    prefix: fc.constantFrom('core', 'ns2'),
    unit: fc.constantFrom('  ', '\t'),
    eol: fc.constantFrom('\n', '\r\n'),
  })
  .map(({ prefix, unit, eol }) =>
    example
      .replace(
        /^( *)<core:queue>/gm,
        (line, indent, at) => `${indent}<!-- é😀 ${at} --><x:own xmlns:x="urn:x"/>\n${line}`,
      )
      .replace(/\bcore(?=[:=])/g, prefix)
      .replaceAll('    ', unit)
      .replace(/\r?\n/g, eol),
  );

const anyMove = fc.record({
  kind: fc.constantFrom('position', 'set', 'create', 'link', 'remove'),
  picks: fc.tuple(fc.nat(5000), fc.nat(5000)),
  typed: fc.string({ unit: fc.constantFrom(...'ab #:"\'\n&<>]é😀') }).map((inner) => `a${inner}b`),
});

const textOf = (item) => item.file.text.slice(item.element.start, item.element.end);
const foreignIn = (text) => text.match(/<!--.*?--><x:own[^>]*>/g);

/** The action, the items whose text it may change, how many it adds, and what must then hold of the first new text. */
function plan({ kind, picks: [x, y], typed }, diagram, graph, items) {
  const pick = (all, n) => all[n % all.length];
  const { id: node, place, outputs, role } = pick(graph.nodes, x);
  const item = items[place.path[0]];
  const own = [item, item.owner].filter(Boolean);
  const target = { kind, file, path: place.path };
  if (kind === 'position')
    return {
      action: { ...target, to: { x, y } },
      touched: own,
      holds: (now) => assert.deepEqual(positionOf(now), { x, y }),
    };
  if (kind === 'set') {
    const tag = role === 'queue' ? 'queueDescription' : 'name';
    const action = { ...target, path: [...place.path, tag], text: typed };
    return { action, touched: own, holds: (now) => assert.equal(fieldOf(now, tag).value.replaceAll('\r', ''), typed) };
  }
  if (kind === 'create') {
    const made = pick(['application', 'queue', 'connector'], y);
    return { action: { kind, item: made, at: { x, y } }, added: 1, holds: (now) => assert.equal(now.kind, made) };
  }
  if (kind === 'remove') {
    const links = items.filter((each) => ['fromId', 'toId'].some((tag) => fieldOf(each, tag)?.value === item.id));
    return { action: target, touched: [...own, ...links], added: -1 - links.length };
  }
  const from = { node, port: outputs?.[0] };
  const to = pick(diagram.linkTargets(graph, from), y);
  const ends = (now) => ['fromId', 'toId'].map((tag) => fieldOf(now, tag).value);
  const holds = (now) => assert.deepEqual(ends(now), [item.id, to.node.split(':')[1]]);
  return to && { action: { kind, from, to }, added: 1, holds };
}

describe('any sequence of edits in an Enactor diagram', () => {
  it('gives the intended model, and leaves the other items, comments and line endings alone', () =>
    fc.assert(
      fc.asyncProperty(anyFile, fc.array(anyMove, { maxLength: 8 }), async (original, moves) => {
        let read = readDiagram({ path: file, text: original });
        for (const move of moves) {
          const diagram = new EnactorDiagram(createEstate([read]), read);
          const graph = await diagram.graph({});
          const { action, touched = [], added = 0, holds } = plan(move, diagram, graph, read.items) ?? {};
          if (!action) continue;
          const text = applyEdits(read.text, diagram.edit(graph, action).edits);
          const next = readDiagram({ path: file, text });
          assert.deepEqual([next.document.problems, next.items.length], [[], read.items.length + added]);

          const kept = read.items.filter((item) => !touched.includes(item)).map(textOf);
          assert.deepEqual(
            next.items.map(textOf).filter((each) => kept.includes(each)),
            kept,
          );
          const changed = next.items.filter((item) => !kept.includes(textOf(item)));
          holds?.(changed.find(({ kind }) => kind !== 'group'));
          assert.deepEqual(foreignIn(text), foreignIn(original));
          if (original.includes('\r')) assert.doesNotMatch(text, /(?<!\r)\n/);
          read = next;
        }
      }),
      { seed: 1, numRuns: 100 },
    ));
});
