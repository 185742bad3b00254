import assert from 'node:assert/strict';
import { fieldOf, fieldsOf } from '../../../language/enactor/diagram.ts';
import { addConnection, addField, addItem, moveItem, removeField, setField } from '../../../language/enactor/edit.ts';
import { isDiagram, pairsOf, positionOf, readDiagram } from '../../../language/enactor/read.ts';
import { enactorKindOf } from '../../../language/enactor/recognise.ts';
import { describeHop, traceRoute } from '../../../language/enactor/route.ts';
import { applyEdits } from '../../../language/source/span.ts';
import {
  app,
  connector,
  diagram,
  estateProject,
  link,
  properties,
  provider,
  queue,
  rest,
  service,
  settings,
  storeAndForward,
  tags,
} from '../../support/diagrams.ts';

const read = (text) => readDiagram({ path: 'a.xml', text });
const estateOf = (...items) => estateProject({ 'estate.xml': diagram(...items) }).estate;

function routesOf(estate, id = 'Till', output = 'Sales') {
  return traceRoute(estate, estate.byId.PROCESS.get(id), output).map(({ device, hops }) =>
    [device, ...hops.map(({ to, device: on, end }) => `${to.id}${on ? `@${on}` : ''}${end ? ` (${end})` : ''}`)].join(
      ' > ',
    ),
  );
}

describe('reading a diagram', () => {
  it('knows items by their namespace, at any depth and under any prefix', () => {
    const text = `<x><y xmlns="http://www.enactor.com/core"><queue><queueId> A </queueId></queue></y>
      <e:queue xmlns:e="http://www.enactor.com/core"><e:queueId>B</e:queueId></e:queue><queue><queueId>C</queueId></queue></x>`;
    assert.deepEqual(
      read(text).items.map(({ id }) => id),
      ['A', 'B'],
    );
  });

  it('leaves other XML alone', () => {
    assert.equal(enactorKindOf('<project><queue/><url>${x</url>'), undefined);
    assert.ok(
      !isDiagram(read('<a xmlns:core="http://www.enactor.com/core"><queue/><core:queue>named</core:queue></a>')),
    );
  });

  it('finds a field anywhere in its item, but not among the headers', () => {
    const headers = { header: { name: 'X-Till', value: '7' } };
    const [first, second] = read(
      diagram(connector('Up', 'POS', { deep: { er: { pollInterval: 5 } } }), rest('R', { headers })),
    ).items;
    assert.equal(fieldOf(first, 'pollInterval').value, '5');
    assert.equal(fieldOf(second, 'name'), undefined);
    assert.deepEqual(
      pairsOf(second, 'headers').map(({ name, value }) => [name.value, value.value]),
      [['X-Till', '7']],
    );
  });

  it('reads variables as text, attributes or elements', () => {
    const [item] = read(
      diagram(
        queue('Q', { variables: `<core:v>a</core:v><core:v name="b"/>${tags({ v: { name: 'c', type: 'String' } })}` }),
      ),
    ).items;
    assert.deepEqual(
      fieldsOf(item, 'variable').map(({ value }) => value),
      ['a', 'b', 'c'],
    );
  });

  it('takes the types of a link as hints, for items that share an id', () => {
    const { links } = estateOf(
      app('X', 'POS', { input: 'In', output: 'Out' }),
      queue('X'),
      queue('Y'),
      link('X', 'X', undefined, { fromType: 'QUEUE' }),
      link('X', 'X', undefined, { fromType: 'PROCESS' }),
      link('X', 'Y', undefined, { fromType: 'QUEUE', toType: 'ODD' }),
    );
    assert.deepEqual(
      links.map(({ kind, port }) => `${kind} ${port}`),
      ['read In', 'write Out', 'write Out'],
    );
  });

  it('works out hosts from properties, defaults and lists', () => {
    const hosts = ["#{getConfigValue('Type','NO')}", "#{getConfigValue('Other','EM')}", 'POS, KIOSK'];
    const files = {
      'estate.xml': diagram(hosts.map((host, n) => app(`A${n}`, host))),
      'enactor.xml': properties({ Type: 'BO' }),
    };
    assert.deepEqual(estateProject(files).estate.devices, ['BO', 'EM', 'POS', 'KIOSK']);
  });
});

describe('a mapped queue provider', () => {
  it("gives its connector what that leaves out of the provider's account", () => {
    const { connectors } = estateProject({
      'millrace.yaml': `${settings}  providers: { Jms: mq }\n  credentials: { MQ: { username: pos, password: pw } }\nconnectors:\n  mq: { type: activemq, url: "stomp://127.0.0.1", username: own }`,
      'estate.xml': diagram(provider('Jms', { endpointReference: { accountCredentialsId: 'MQ' } })),
    });
    assert.partialDeepStrictEqual(connectors.get('mq'), { username: 'own', password: 'pw' });
  });
});

describe('a route', () => {
  it('names each hop, provider and device', () => {
    const estate = estateOf(storeAndForward());
    assert.deepEqual(routesOf(estate), ['POS > Local@POS > Up@POS > Central@EM > Ledger@EM (consumed)']);
    const [{ hops }] = traceRoute(estate, estate.byId.PROCESS.get('Till'), 'Sales');
    assert.deepEqual(describeHop(estate, hops[2]), { title: 'Queue Central', detail: 'on EM, through Http' });
  });

  it('branches, and says where a message stays or comes round again', () => {
    const items = [
      service('Mail'),
      link('Till.Sales', 'Mail'),
      queue('Audit'),
      link('Up', 'Audit'),
      link('Up', 'Local'),
    ];
    assert.deepEqual(routesOf(estateOf(storeAndForward(), items)), [
      'POS > Local@POS > Up@POS > Central@EM > Ledger@EM (consumed) > Audit@POS (waits) > Local@POS (seen) > Mail (called)',
    ]);
  });

  it('lets toHostId choose among the devices that use a queue, and fromHostId limit a connection', () => {
    const items = [
      app('Till', 'POS,KIOSK', { output: 'Sales' }),
      queue('Q'),
      app('Ledger', 'BO,EM', { input: 'In' }),
      provider('Http'),
      link('Q', 'Ledger.In'),
    ];
    const links = [
      link('Till.Sales', 'Q', 'Http', { fromHostId: 'POS', toHostId: 'EM' }),
      link('Till.Sales', 'Q', 'Http', { fromHostId: 'KIOSK' }),
    ];
    assert.deepEqual(routesOf(estateOf(items, links)), [
      'POS > Q@EM > Ledger@EM (consumed)',
      'KIOSK > Q@BO > Ledger@BO (consumed)',
    ]);
  });

  it('meets on a broker, and at an inbound queue', () => {
    const ends = [app('Till', 'POS', { output: 'Sales' }), queue('Q'), provider('Kafka'), provider('Http')];
    assert.deepEqual(
      routesOf(estateOf(ends, app('L', 'EM', { input: 'In' }), link('Till', 'Q', 'Kafka'), link('Q', 'L', 'Kafka'))),
      ['POS > Q > L@EM (consumed)'],
    );
    assert.deepEqual(
      routesOf(estateOf(ends, app('L', 'EM', { inboundQueues: { inboundQueues: 'Q' } }), link('Till', 'Q', 'Http'))),
      ['POS > Q@EM > L@EM (consumed)'],
    );
  });

  it("takes an extension's connection in place of the base's, and keeps what it does not repeat", () => {
    const { estate } = estateProject({
      'millrace.yaml': `${settings}  extensions: [custom.xml]\n`,
      'estate.xml': diagram(storeAndForward()),
      'custom.xml': diagram(
        app('Till', undefined, { output: 'Refunds' }),
        queue('Own'),
        link('Till.Sales', 'Own'),
        link('Till.Refunds', 'Local'),
      ),
    });
    assert.deepEqual(routesOf(estate), ['POS > Own@POS (waits)']);
    assert.match(routesOf(estate, 'Till', 'Refunds').join(), /^POS > Local@POS .* \(consumed\)$/);
  });
});

describe('editing a diagram', () => {
  const text = `<d xmlns="http://www.enactor.com/core">\r\n\t<queues>\r\n\t\t<queue>\r\n\t\t\t<queueId>A</queueId>\r\n\t\t\t<odd k='1'>kept</odd>\r\n\t\t\t<variables><v name="a"/></variables>\r\n\t\t</queue>\r\n\t</queues>\r\n</d>`;
  const file = read(text);
  const [item] = file.items;
  const after = (...edits) => applyEdits(text, edits.flat());

  it('puts a field in its declared place, and a further one in the form of its siblings', () => {
    assert.equal(
      after(setField(item, 'queueName', 'N')),
      text.replace('</queueId>', '</queueId>\r\n\t\t\t<queueName>N</queueName>'),
    );
    assert.equal(after(addField(item, 'variable', 'b')), text.replace('<v name="a"/>', '<v name="a"/><v name="b"/>'));
    assert.equal(after(removeField(item, fieldOf(item, 'variable'))), text.replace('<v name="a"/>', ''));
  });

  it('adds an item beside its siblings, or in a new section', () => {
    assert.equal(
      after(addItem(file, 'queue', { queueId: 'B' })),
      text.replace('</queue>', '</queue>\r\n\t\t<queue>\r\n\t\t\t<queueId>B</queueId>\r\n\t\t</queue>'),
    );
    const added = read(after(addConnection(file, item, item))).items[1];
    assert.deepEqual(
      [added.element.parent.local, added.id, fieldOf(added, 'toType').value],
      ['connections', '1', 'QUEUE'],
    );
  });

  it('gives an item a position, and then changes only its numbers', () => {
    const placed = read(after(moveItem(item, { x: 10, y: 20 })));
    assert.deepEqual(positionOf(placed.items[0]), { x: 10, y: 20 });
    assert.equal(
      applyEdits(placed.text, moveItem(placed.items[0], { x: 30.4, y: 20 })),
      placed.text.replace('>10<', '>30<'),
    );
  });
});
