import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { describeNode } from '../../../language/graph/draw/node.ts';
import { flowView } from '../../../language/graph/flow/flow-view.ts';
import { innermostAt } from '../../../language/graph/places.ts';
import { toYaml } from '../../../language/source/yaml-write.ts';
import { anySteps, assertTidy, diagramOf, file } from '../../support/graphs.ts';

const view = (text, options?) => flowView(diagramOf(text).parsed, options);

const pay = `flows:
  pay:
    trigger:
      queue: { name: payments, redelivery: { count: 2 } }
    params: { amount: number }
    steps:
      - id: charge # the bank
        http: { connector: bank, path: /charges, body: x }
        handlers:
          - on: timeout
            retry: { count: 2, delay: 1s }
          - status: 402
            goto: review
      - split:
          over: \${lines}
          steps:
            - log: One
      - id: review
        when: amount > 100
        async: true
        publish: { queue: review }
      - frobnicate: 3
    onError:
      - log: Failed
`;

describe('the flow view', () => {
  it('draws every part of a flow, and an unknown step as a plain box', () => {
    assert.deepEqual(view(pay).nodes.map(describeNode), [
      'Flow: pay',
      'Trigger: payments, Queue message, redeliver 2×',
      'Params, amount',
      'Transaction',
      'HTTP call: charge, POST bank /charges',
      'Handler: Retry 2× after 1s, on timeout',
      'Handler: Go to review, status 402',
      'Split, each item of lines',
      'Log, One',
      'Condition: if amount > 100',
      'Publish: review, to review, async',
      'frobnicate, 3',
      'Response: Acknowledge, After the commit',
      'Error path: On error, After the rollback',
      'Log, Failed',
    ]);
    const routes = view(pay).links.filter(({ style }) => style === 'jump' || style === 'error');
    assert.deepEqual(
      routes.map(({ style, to }) => [style, to]),
      [
        ['jump', 'pay/steps/review'],
        ['error', undefined],
      ],
    );
  });

  it('keeps every id, and moves nothing above, when a step is added', () => {
    const [before, after] = [view(pay), view(pay.replace('      - id: review', '      - wait: 1s\n$&'))];
    const boxOf = (graph, id) => graph.nodes.filter((node) => node.id === id).map(({ x, y }) => [x, y]);
    for (const { id } of before.nodes) assert.equal(boxOf(after, id).length, 1);
    for (const { id } of before.nodes.slice(0, 9)) assert.deepEqual(boxOf(after, id), boxOf(before, id));
  });

  it('finds the innermost node at a cursor, in the margin and in a comment too', () => {
    const at = (line, column) => innermostAt(view(pay).nodes, { file, line, column })?.title;
    assert.deepEqual(
      [at(6, 0), at(6, 27), at(10, 14), at(16, 0), at(5, 4), at(0, 0)],
      ['charge', 'charge', 'Retry 2× after 1s', 'Log', 'pay', undefined],
    );
  });

  it('gives the same picture and positions for CRLF', () => {
    assert.deepEqual(view(pay.replaceAll('\n', '\r\n')), view(pay));
  });

  it('collapses a container to one card', () => {
    const { nodes } = view(pay, { collapsed: ['pay/steps/~split'] });
    assert.ok(nodes.map(describeNode).includes('Split, each item of lines, 1 step'));
    assert.ok(!nodes.some(({ detail }) => detail === 'One'));
  });

  it('lays out any flow with no overlap, and no line through a card', () =>
    fc.assert(
      fc.property(anySteps, anySteps, (steps, onError) =>
        assertTidy(view(toYaml({ flows: { f: { steps, onError } } }))),
      ),
      { seed: 8, numRuns: 300 },
    ));

  it('draws any part of a file that is being typed', () => {
    for (let end = 0; end <= pay.length; end++) assertTidy(view(pay.slice(0, end)));
  });
});
