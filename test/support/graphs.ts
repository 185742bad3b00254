import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { YamlDiagram } from '../../language/graph/edit/yaml-diagram.ts';
import { isContainer, overlaps } from '../../language/graph/geometry.ts';
import { parseFile } from '../../language/project/parsed-file.ts';
import { createProject } from '../../language/project/project.ts';
import { applyEdits } from '../../language/source/span.ts';

export const file = 'a.flow.yaml';

export function diagramOf(text: string, view: 'flow' | 'project' = 'flow') {
  const parsed = parseFile('flow', { path: file, text });
  const project = createProject('', [parsed]);
  return { parsed, project, diagram: new YamlDiagram(project, parsed, view) };
}

/** The text after an action in the diagram. */
export async function edited(text: string, action, view?: 'flow' | 'project'): Promise<string> {
  const { diagram } = diagramOf(text, view);
  return applyEdits(text, diagram.edit(await diagram.graph({}), { file, ...action }).edits);
}

/** No two cards overlap, each lies in its parent, and no square line runs through one. */
export function assertTidy({ nodes, links }): void {
  const cards = nodes.filter((node) => !isContainer(node));
  cards.forEach((card, index) => {
    const other = cards.slice(index + 1).find((each) => overlaps(each, card));
    assert.equal(other?.id, undefined, `${card.id} is overlapped`);
  });
  for (const { id, x, y, width, height, parent } of nodes) {
    const outer = nodes.find((node) => node.id === parent && isContainer(node));
    const isInside =
      !outer ||
      (x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height);
    assert.ok(isInside || id.includes('/handlers/') || / (when|transaction)$/.test(id), `${id} sticks out`);
  }
  for (const { points, style } of links.filter(({ curved }) => !curved)) {
    points.slice(1).forEach((to, index) => {
      const from = points[index];
      const box = {
        x: Math.min(from.x, to.x),
        y: Math.min(from.y, to.y),
        width: Math.abs(from.x - to.x),
        height: Math.abs(from.y - to.y),
      };
      assert.equal(cards.find((card) => overlaps(card, box))?.id, undefined, `a ${style} line runs through a card`);
    });
  }
  assert.equal(new Set(nodes.map(({ id }) => id)).size, nodes.length);
}

const target = fc.constantFrom('a', 'b', 'c');

/** Lists of steps of every structure. */
export const { steps: anySteps } = fc.letrec((tie) => {
  const nested = (arbitrary) => fc.oneof({ maxDepth: 3, depthIdentifier: 'steps' }, leaf, arbitrary);
  const leaf = fc.oneof(
    fc.record({ log: fc.constantFrom('Hi', 'A message that is long enough to need a second line on its card') }),
    fc.record({ goto: target }),
    fc.constant({ stop: 'success' }),
    fc.constant({ frobnicate: { 'x-owner': 'ops' } }),
  );
  const kind = nested(
    fc.oneof(
      fc.record({ steps: tie('steps') }),
      fc.record({ split: fc.record({ over: fc.constant('${request.body}'), steps: tie('steps') }) }),
      fc.record({ fanOut: fc.record({ branches: tie('steps') }) }),
      fc.record({ choose: fc.array(fc.record({ when: fc.constant('x > 1'), steps: tie('steps') }), { maxLength: 3 }) }),
    ),
  );
  const handler = fc.oneof(
    fc.record({ on: fc.constant('error'), goto: target }),
    fc.record({ steps: fc.array(leaf, { maxLength: 2 }) }),
  );
  const common = fc.record(
    {
      id: target,
      when: fc.constant('x'),
      transaction: fc.constant('always-begin'),
      handlers: fc.array(handler, { maxLength: 2 }),
    },
    { requiredKeys: [] },
  );
  const step = fc.tuple(kind, fc.oneof(fc.constant({}), common)).map(([own, rest]) => ({ ...own, ...rest }));
  return { steps: fc.array(step, { maxLength: 3 }) };
});
