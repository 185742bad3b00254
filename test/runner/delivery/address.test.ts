import assert from 'node:assert/strict';
import { resolveAddress } from '../../../runner/delivery/address.ts';
import { loadProject } from '../../../runner/host/load-project.ts';
import { makeProject } from '../../support/cli.ts';

function addressOf(fields: string, files = {}) {
  const folder = makeProject({
    'millrace.yaml': 'name: a',
    'a.flow.yaml': `flows:\n  a:\n    trigger:\n      queue: { ${fields} }\n`,
    ...files,
  });
  return resolveAddress(loadProject(folder).flows.get('a').trigger.queue, folder);
}

const holder = 'holder: { name: orders, default: "orders?durable=true" }';

describe('option strings and holders', () => {
  for (const separator of ['&', '&amp;', '&amp ;', ' &amp; ']) {
    it(`splits options on "${separator}"`, () => {
      const { options } = addressOf(`name: a, options: "routingKey=a=b${separator}durable=true${separator}"`);
      assert.deepEqual(options, { routingKey: 'a=b', durable: 'true' });
    });
  }

  it('names an option that has no value, and its place', () => {
    assert.throws(
      () => addressOf('name: a, options: durable'),
      /a\.flow\.yaml:4:34: The option "durable" must be like name=value/,
    );
  });

  it("uses a holder's default when appSettings.yml does not name it", () => {
    for (const files of [{}, { 'appSettings.yml': '' }, { 'appSettings.yml': 'queues:\n  other: x' }]) {
      assert.deepEqual(addressOf(holder, files), { name: 'orders', options: { durable: 'true' } });
    }
  });

  const settings = {
    nested: 'queues:\n  orders: commandés?exchange=shop&amp;routingKey=new\n',
    'with a dotted key': 'queues.orders: "commandés?exchange=shop&routingKey=new"',
    'saved on Windows': '\uFEFFqueues:\r\n    orders: commandés?exchange=shop&amp ;routingKey=new # live\r\n',
  };
  for (const [form, text] of Object.entries(settings)) {
    it(`reads appSettings.yml, ${form}`, () => {
      const wanted = { name: 'commandés', options: { exchange: 'shop', routingKey: 'new' } };
      assert.deepEqual(addressOf(holder, { 'appSettings.yml': text }), wanted);
    });
  }

  it('refuses settings that it cannot read, and does not fall back to the default', () => {
    const refusal = (text) => () => addressOf(holder, { 'appSettings.yml': text });
    assert.throws(refusal('queues:\n  orders:\u00A0a'), /appSettings\.yml:2:\d+: .*space/);
    assert.throws(refusal('queues:\n  orders: [a'), /appSettings\.yml:2:/);
    assert.throws(
      refusal('queues:\n  orders:\n    name: a'),
      /appSettings\.yml:3:5: queues\.orders must be a queue and its options/,
    );
    assert.throws(refusal('queues:\n  orders: a\n  orders: b'), /appSettings\.yml:3:3: /);
    assert.throws(refusal('queues:\n  orders: "?durable=true"'), /The holder names no queue/);
  });
});
