import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { offersFor } from '../../../language/graph/edit/palette.ts';
import { startsWith } from '../../../language/graph/places.ts';
import { applyEdits } from '../../../language/source/span.ts';
import { valueOf } from '../../../language/source/yaml-value.ts';
import { write } from '../../../language/source/yaml-write.ts';
import { anySteps, diagramOf, file } from '../../support/graphs.ts';

const plain = (value) => JSON.parse(JSON.stringify(value));
const at = (model, path) => path.reduce((node, step) => node[step], model);
const listAt = (model, path) => (at(model, path.slice(0, -1))[path.at(-1)] ??= []);
const linesOf = (text) => text.split(/(?<=\n)/);

/** A file in one of several styles, with a numbered comment above each step and at the end of some lines. */
const anyFile = fc
  .record({
    steps: anySteps,
    unit: fc.constantFrom(2, 4),
    flushLists: fc.boolean(),
    eol: fc.constantFrom('\n', '\r\n'),
  })
  .map(({ steps, eol, ...indentation }) => {
    const flow = { 'x-owner': 'ops', steps: [{ wait: '1s' }, ...steps], response: { body: 'é😀' } };
    const lines = write(plain({ flows: { f: flow, g: { steps: [{ log: 'g' }] } } }), indentation).body;
    const commented = lines.map(
      (line, n) => line.replace(/^( *)- /, `$1# above ${n}${eol}$&`) + (n % 3 ? '' : `  # end ${n}`),
    );
    return [...commented, ''].join(eol);
  });

const anyMove = fc.record({
  kind: fc.constantFrom('insert', 'move', 'remove', 'set'),
  picks: fc.tuple(fc.nat(), fc.nat()),
  typed: fc.string({ unit: fc.constantFrom(...'ab #:-"\'\n&<{[é😀'), minLength: 1 }),
});

/** The action, and the same change to a plain model. `node` is the step whose own lines may change. */
function plan({ kind, picks: [first, second], typed }, graph, model) {
  const steps = graph.nodes.filter(({ role }) => role === 'step');
  const slot = graph.slots[second % graph.slots.length];
  if (kind === 'insert' || steps.length === 0) {
    const offers = offersFor(slot.list);
    const { name: item, value } = offers[first % offers.length];
    listAt(model, slot.list).splice(slot.index, 0, plain(value));
    return { action: { kind: 'insert', path: slot.list, index: slot.index, item }, made: plain(value) };
  }
  const node = steps[first % steps.length];
  const { path } = node.place;
  const [step, own] = [at(model, path), at(model, path.slice(0, -1))];
  if (kind === 'set') {
    step.description = typed;
    return { node, action: { kind, path: [...path, 'description'], text: typed } };
  }
  own[path.at(-1)] = undefined;
  const isMove = kind === 'move' && !startsWith(slot.list, path);
  if (isMove) listAt(model, slot.list).splice(slot.index, 0, step);
  own.splice(own.indexOf(undefined), 1);
  return isMove
    ? { node, made: step, action: { kind, path, list: slot.list, index: slot.index } }
    : { node, action: { kind: 'remove', path } };
}

/** Every line but the step's own is still there, byte for byte and in order. An empty list's `[]` may come or go. */
function assertOthersKept(before, after, node): void {
  const lines = linesOf(before);
  let first = node?.place.start.line ?? Infinity;
  if (/^ *# above/.test(lines[first - 1] ?? '')) first--;
  const bare = (line) => line.replace(' []', '');
  const kept = lines.filter((_, n) => n < first || n > node.place.end.line).map(bare);
  let found = 0;
  for (const line of linesOf(after)) if (bare(line) === kept[found]) found++;
  assert.equal(kept[found], undefined, `a line was changed:\n${before}\n${after}`);
}

describe('any sequence of edits in the diagram', () => {
  it('gives the intended model, and leaves all other bytes alone', () =>
    fc.assert(
      fc.property(anyFile, fc.array(anyMove, { minLength: 1, maxLength: 8 }), (start, moves) => {
        let text = start;
        const model = plain(valueOf(diagramOf(text).parsed.document.root));
        for (const move of moves) {
          const { diagram } = diagramOf(text);
          const graph = diagram.graph({});
          const { action, node, made } = plan(move, graph, model);
          const { edits, select } = diagram.edit(graph, { file, ...action });
          const after = applyEdits(text, edits);

          assert.deepEqual(plain(valueOf(diagramOf(after).parsed.document.root)), model);
          if (made) assert.deepEqual(at(model, select), made);
          assertOthersKept(text, after, node);
          const comments = (source) => source.match(/# (above|end) \d+/g)?.sort();
          if (action.kind !== 'remove') assert.deepEqual(comments(after), comments(text));
          assert.doesNotMatch(after, start.includes('\r') ? /(?<!\r)\n/ : /\r/);
          text = after;
        }
      }),
      { seed: 8, numRuns: 150 },
    ));
});
