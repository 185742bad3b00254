import assert from 'node:assert/strict';
import { connectAt, flowWith, stepsWith } from '../support/language-server.ts';

async function generated(marked, sample) {
  const { client, file, position } = await connectAt(marked);
  const params = { textDocument: { uri: client.uri(file) }, position, sample };
  return client.textsAfter(await client.connection.sendRequest('millrace/paramsFromSample', params))[file];
}

describe('params from a sample', () => {
  it('adds those of a JSON body that the flow lacks, under names that are free', async () => {
    const sample = `{"id": "A1", "total": 10.50, "paid": true, "at": "2024-03-15T10:00:00Z", "note": null,
      "buyer": {"id": 7, "first-name": "Zoë", "a.b": "x"}, "error": "none", "lines": [{"sku": "a"}, {"count": 2}]}`;
    assert.equal(
      await generated(flowWith('description: ¦x'), sample),
      flowWith(
        '  total: number',
        '  paid: boolean',
        '  at: date',
        '  note: { type: any, optional: true }',
        '  buyerId: { type: integer, path: buyer.id }',
        '  firstName: { type: text, path: buyer.first-name }',
        `  aB: { type: text, path: 'buyer["a.b"]' }`,
        '  error2: { type: text, path: error }',
        '  lines: list',
        '  sku: { type: list, path: "lines[].sku" }',
        '  count: { type: list, path: "lines[].count" }',
        'description: x',
      ),
    );
  });

  it('reads XML, and keeps identifiers as text', async () => {
    const sample =
      '<s:order xmlns:s="urn:x" code="007"><total currency="EUR">10.50</total><card>4111111111111111</card></s:order>';
    assert.equal(
      await generated('flows:\r\n  a:\r\n    steps: []¦\r\n', sample),
      [
        'flows:',
        '  a:',
        '    params:',
        '      code: { type: text, path: order.@code }',
        '      currency: { type: text, path: order.total.@currency }',
        '      total: { type: number, path: order.total.#text }',
        '      card: { type: text, path: order.card }',
        '    steps: []\r\n',
      ].join('\r\n'),
    );
  });

  it('gives them to the step at the cursor if it has a body to read', async () => {
    assert.equal(
      await generated(stepsWith('- call: ¦b'), '{"n": 1}'),
      stepsWith('- call: b', '  params:', '    n: integer'),
    );
    assert.equal(
      await generated(stepsWith('- { call: ¦b }'), '[1]'),
      stepsWith('- { call: b, params: { items: { type: list, path: "[]" } } }'),
    );
  });

  it('says why it cannot', async () => {
    await assert.rejects(generated(flowWith('¦'), '{"a": '), /neither JSON nor XML/);
    await assert.rejects(generated(flowWith('¦'), '{"id": "1"}'), /a param already/);
    await assert.rejects(generated('connectors: {}¦', '{"id": "1"}'), /Put the cursor/);
  });
});
