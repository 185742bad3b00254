import assert from 'node:assert/strict';
import { diagramCatalogue } from '../../../language/rules/catalogue.ts';
import { checkProject } from '../../../language/rules/check.ts';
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

const sound = diagram(storeAndForward());
const changed = (old, text) => ({ 'estate.xml': sound.replace(old, text) });
const added = (...items) => ({ 'estate.xml': diagram(storeAndForward(), ...items) });
const flow = (...lines) => ({ 'a.flow.yaml': `flows:\n  a:\n${lines.map((line) => `    ${line}\n`).join('')}` });
const stepping = (step) => flow('trigger: { http: { method: POST, path: /a } }', `steps: [${step}]`);
const named = (name, others) => changed(queue('Local'), queue('Local', { queueName: name, ...others }));

/** Files, the only diagnostic that they get, the text that it marks, and a fix that clears it. */
const cases = [
  [changed('</core:hostId>', '</core:host>'), 'error xml-syntax', '</core:host>', 'Change to </core:hostId>'],
  [changed('<core:queueName>Local</core:queueName>', ''), 'error missing-field', 'Local', 'Add queueName'],
  [
    added(queue('Spare', { queueDescription: 'Caf\uFFFD' }), link('Till.Sales', 'Spare')),
    'warning invalid-value',
    '\uFFFD',
  ],
  [added(provider('Jdbc')), 'error duplicate-name', 'Jdbc', 'Change to Jdbc2'],
  [added(link('Till.Sales', 'Locl')), 'error unknown-target', 'Locl', 'Change to Local'],
  [
    added(link('Till.Sales', 'Mail', undefined, { toType: 'SERVICE' })),
    'error unknown-target',
    'Mail',
    'Add the service Mail',
  ],
  [
    added(app('A', 'EM', { inboundQueues: { inboundQueues: 'News' } })),
    'error unknown-target',
    'News',
    'Add the queue News',
  ],
  [added(link('Till.Refunds', 'Local')), 'error unknown-port', 'Refunds', 'Add the output Refunds to Till'],
  [
    added(app('A', 'EM', { input: ['X', 'Y'] }), link('Central', 'A')),
    'error missing-field',
    'Central-A',
    'Use the input Y',
  ],
  [changed('providerId>Http', 'providerId>Htp'), 'error unknown-provider', 'Htp', 'Change to Http'],
  [added(link('Local', 'Central')), 'error illegal-connection', 'Local-Central', 'Remove the connection'],
  [added(link('Till.Sales', 'Ledger.Sales')), 'error illegal-connection', 'Till.Sales-Ledger.Sales'],
  [named("#{'a' &amp;&amp; ]}"), 'error expression-syntax', ']'],
  [{ 'estate.xml': diagram(storeAndForward({ batchSize: 0 })) }, 'warning invalid-value', '0', 'Use the default, 10'],
  [added(rest('R', { httpMethod: 'PSOT' })), 'warning invalid-value', 'PSOT', 'Change to POST'],
  [named('#{shout(1)}'), 'warning invalid-value', 'shout(1)'],
  [
    named('L', { metaData: { inputConnectionProviders: { provider: 'Http' } } }),
    'warning provider-not-allowed',
    'Jdbc',
    "Add Jdbc to the queue's providers",
    2,
  ],
  [added(connector('Half', 'POS'), link('Half', 'Local')), 'warning incomplete-connector', 'Half'],
  [named('D(\\#\\{till.id\\})'), 'warning undeclared-queue-variable', 'till', 'Declare the variable till'],
  [added(link('Up', 'Local')), 'warning connector-cycle', 'Up'],
  [
    { ...named('${Name}'), 'enactor.xml': properties({ Other: 1 }) },
    'warning unknown-property',
    'Name',
    'Add Name to enactor.xml',
  ],
  [added(queue('Spare')), 'hint unlinked', 'Spare', 'Remove the queue'],
  [added(provider('Pigeon')), 'hint unknown-factory', 'example.PigeonFactory'],
  [
    added(rest('R', { accountCredentialsId: 'BANK' })),
    'hint unmapped-credentials',
    'BANK',
    'Add BANK to millrace.yaml',
  ],
  [{ 'millrace.yaml': `${settings}  extensions: [gone.xml]` }, 'error invalid-value', 'gone.xml'],
  [{ 'millrace.yaml': `${settings}  providers: { Htp: broker }` }, 'error unknown-provider', 'Htp', 'Change to Http'],
  [{ 'millrace.yaml': `${settings}  providers: { Http: db }` }, 'error wrong-connector', 'Http'],
  [{ 'millrace.yaml': `${settings}connectors:\n  POS: { type: sqlite }` }, 'error wrong-connector', 'POS'],
  [
    flow('trigger: { input: { application: Ledger, name: Sales, deadLetter: Central } }'),
    'error dead-letter-loop',
    'Central',
  ],
  [
    flow('trigger: { input: { application: Leger, name: Sales } }'),
    'error unknown-target',
    'Leger',
    'Change to Ledger',
  ],
  [flow('trigger: { input: { application: Ledger, name: Sale } }'), 'error unknown-port', 'Sale', 'Change to Sales'],
  [stepping('{ publish: { output: Sales } }'), 'error unknown-port', 'Sales', 'Change to Till.Sales'],
  [stepping('{ http: { output: Till.Sales, accept: 404 } }'), 'error illegal-connection', 'Till.Sales'],
  [
    { ...stepping('{ publish: { output: Till.Sales } }'), 'millrace.yaml': 'name: a' },
    'error unknown-target',
    'Till.Sales',
  ],
  [
    { ...stepping('{ publish: { output: Till.Sales } }'), ...named('#{id}', { variables: { v: 'id' } }) },
    'error missing-field',
    'publish',
  ],
  [
    {
      ...stepping('{ publish: { output: A.X } }'),
      ...added(app('A', 'EM', { input: 'In', output: 'X' }), link('Central', 'A')),
    },
    'error unknown-target',
    'A.X',
  ],
];

const check = (files) => checkProject(estateProject({ 'estate.xml': sound, ...files }));

describe('the rules for diagrams', () => {
  for (const [given, expected, marked, title, count = 1] of cases) {
    it(`give ${expected} on ${marked}`, () => {
      const files = { 'millrace.yaml': settings, 'estate.xml': sound, ...given };
      const found = check(files);
      const shown = found.map(({ severity, code, file, start, end }) => [
        `${severity} ${code}`,
        files[file].slice(start, end),
      ]);
      assert.deepEqual(
        shown,
        Array.from({ length: count }, () => [expected, marked]),
      );
      if (!title) return;
      const { edits } = found[0].fixes().find((fix) => fix.title === title);
      const file = edits[0].file ?? found[0].file;
      assert.deepEqual(check({ ...files, [file]: applyEdits(files[file], edits) }), []);
    });
  }

  it('have a case for each code', () => {
    assert.deepEqual(
      new Set(Object.keys(diagramCatalogue)).difference(new Set(cases.map(([, each]) => each.split(' ')[1]))),
      new Set(),
    );
  });

  const fine = {
    'unknown elements and link types': added(
      tags({ future: { thing: 1 } }),
      link('Till.Sales', 'Local', 'Jdbc', { connectionId: 9, toType: 'TOPIC', colour: 'red' }),
    ),
    'a property with no enactor.xml, or with a default': {
      ...named("#{getConfigValue('X', 'y')}"),
      'enactor.xml': properties({}),
    },
    'a queue that is forwarded to its namesake on another device': added(
      connector('On', 'POS'),
      link('Central', 'On', 'Jdbc'),
      link('On', 'Central', 'Http'),
    ),
    'a connector that keeps the queues of a device': {
      'millrace.yaml': `${settings}connectors:\n  EM: { type: embedded }`,
    },
    'a service that is called and served': added(
      service('S'),
      rest('R'),
      link('Till.Sales', 'S', 'R'),
      link('S', 'Ledger.Sales'),
    ),
  };
  for (const [title, files] of Object.entries(fine)) it(`accept ${title}`, () => assert.deepEqual(check(files), []));

  it('hold a fault of a binding against its flow alone', () => {
    assert.deepEqual(
      check(stepping('{ publish: { output: Till.Gone } }')).map((each) => each.flow),
      ['a'],
    );
  });

  it('find a cycle through thousands of connectors', () => {
    const ring = Array.from({ length: 3000 }, (_, n) => [
      queue(`Q${n}`),
      connector(`C${n}`),
      link(`Q${n}`, `C${n}`),
      link(`C${n}`, `Q${(n + 1) % 3000}`),
    ]);
    assert.equal(
      check({ 'estate.xml': diagram(...ring) }).filter(({ code }) => code === 'connector-cycle').length,
      3000,
    );
  });
});
