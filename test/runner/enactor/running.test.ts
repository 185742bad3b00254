import assert from 'node:assert/strict';
import { markersIn, setOffline } from '../../../runner/enactor/offline.ts';
import { createRuntime } from '../../../runner/engine/runtime.ts';
import { Deployment } from '../../../runner/host/deployment.ts';
import { VirtualClock } from '../../../runner/testing/virtual-clock.ts';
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
} from '../../support/diagrams.ts';
import { backEnd, closeAll, serve } from '../../support/http.ts';
import { until } from '../../support/messaging/transport.ts';
import { writeFiles } from '../../support/temporary.ts';

async function bodiesOn({ generation }, place, name) {
  const messages = await (await generation.connector('queue', place)).browse(name, 1000);
  return messages.map(({ body }) => Buffer.from(body).toString());
}

describe('a queue connector', () => {
  let clock, deployment, log;
  afterEach(async () => {
    await deployment.close();
    await deployment.finish(0);
  });

  async function prepare(items, files = {}, estateOptions = {}) {
    [clock, log] = [new VirtualClock(0), []];
    const runtime = createRuntime({ clock, sink: ({ message }) => log.push(message) });
    const project = estateProject({ 'estate.xml': diagram(items), ...files });
    deployment = await Deployment.prepare(runtime, { project, env: {}, estateOptions });
  }
  async function put(bodies, headers = {}) {
    const local = await deployment.generation.connector('queue', 'POS');
    const messages = bodies.map((body) => ({ id: `m${body}`, body: Buffer.from(`${body}`), headers }));
    await local.send(messages.map((message) => ({ connector: local, to: { kind: 'queue', name: 'Local' }, message })));
    await clock.settle();
  }
  const open = () => deployment.open().then(() => clock.settle());
  const tick = () => Promise.resolve(clock.fireNext()).then(() => clock.settle());
  const arrived = async (name = 'Central', place = 'EM') => (await bodiesOn(deployment, place, name)).join();

  it('polls at the start, at once after a full batch, and otherwise every 30 s', async () => {
    await prepare(storeAndForward({ batchSize: 2, pollInterval: 0 }));
    await put([1, 2, 3, 4]);
    await open();
    assert.deepEqual([await arrived(), clock.now(), clock.hasTimers], ['1,2,3,4', 0, false]);
    await put([5, 6, 7]);
    assert.equal(await arrived(), '1,2,3,4');
    await tick();
    assert.deepEqual([await arrived(), clock.now()], ['1,2,3,4,5,6,7', 30_000]);
    assert.equal(await arrived('Local', 'POS'), '');
  });

  it('rolls back for ever while its target fails, and dead-letters nothing', async () => {
    await prepare(storeAndForward({ pollInterval: 5000 }), {
      'millrace.yaml': `${settings}  providers: { Http: broker }`,
    });
    const target = await deployment.generation.connector('queue', 'broker');
    const [send, batches] = [target.send.bind(target), []];
    Object.assign(target, {
      atomicScope: undefined,
      send: (sends) => (batches.push(sends.length) <= 20 ? Promise.reject(new Error('down')) : send(sends)),
    });
    await put(Array.from({ length: 12 }, (_, n) => n));
    await open();
    for (let poll = 1; poll < 20; poll++) await tick();
    assert.equal((await bodiesOn(deployment, 'POS', 'Local')).length, 12);
    await tick();
    assert.deepEqual(
      [await arrived('Central', 'broker'), clock.now(), batches.slice(-3)],
      ['0,1,2,3,4,5,6,7,8,9,10,11', 100_000, [10, 10, 2]],
    );
    assert.equal(log.length, 2, 'The outage is logged when it starts and when it ends.');
  });

  it('takes --poll in place of its interval, and fills a target name from the headers', async () => {
    await prepare(
      [...storeAndForward(), queue('Own', { queueName: 'Till(#{tillId})' }), link('Up', 'Own')],
      {},
      { poll: 50 },
    );
    await open();
    await put([1], { TillId: '07' });
    await tick();
    assert.deepEqual([await arrived(), await arrived('Till(07)', 'POS'), clock.now()], ['1', '1', 50]);
  });

  it('runs only on its own device type', async () => {
    await prepare(storeAndForward(), {}, { device: 'EM' });
    await put([1]);
    await open();
    assert.deepEqual([await arrived('Local', 'POS'), clock.hasTimers], ['1', false]);
  });

  it('waits for one of QueueConnector.NumberOfThreads', async () => {
    const second = [connector('Also', 'POS'), link('Local', 'Also'), link('Also', 'Central', 'Http')];
    const files = {
      'millrace.yaml': `${settings}  providers: { Http: broker }`,
      'enactor.xml': properties({ 'QueueConnector.NumberOfThreads': 1 }),
    };
    await prepare([...storeAndForward(), ...second], files);
    const [target, confirms] = [await deployment.generation.connector('queue', 'broker'), []];
    Object.assign(target, { atomicScope: undefined, send: () => new Promise((resolve) => confirms.push(resolve)) });
    await put(Array.from({ length: 20 }, (_, n) => n));
    await open();
    assert.equal(confirms.length, 1);
    confirms[0]();
    await clock.settle();
    assert.equal(confirms.length, 2);
    confirms[1]();
  });
});

const posting = (name, ...lines) =>
  `  ${name}:\n    trigger: { http: { method: POST, path: /${name} } }\n${lines.map((line) => `    ${line}\n`).join('')}`;

describe('flows on a diagram', () => {
  afterEach(closeAll);

  async function run(items, flows, more = '', options = {}) {
    const served = await serve(
      `flows:\n${flows}`,
      { 'millrace.yaml': settings + more, 'estate.xml': diagram(items) },
      options,
    );
    const logged = (pattern) =>
      until(
        () => served.log.some((line) => pattern.test(line)),
        () => served.log.join('\n'),
      );
    function turn(device, state) {
      setOffline(markersIn(`${served.folder}/.millrace`), device, state === 'offline');
      return logged(new RegExp(`^${device} is ${state}`));
    }
    return { ...served, logged, turn };
  }
  const sell = posting('sell', 'steps: [{ publish: { output: Till.Sales } }]');
  const book =
    '  book:\n    trigger: { input: { application: Ledger, name: Sales } }\n    steps:\n      - log: Booked ${request.body.n}\n';

  it('store while a device is offline, and forward when it is back', async () => {
    const { send, turn, logged, runner } = await run(storeAndForward({ pollInterval: 10 }), sell + book);
    await turn('EM', 'offline');
    assert.equal((await send('/sell', { body: '{"n":10.50}', type: 'application/json' })).status, 204);
    await logged(/Up on POS leaves its messages on Local.*EM is offline/);
    assert.deepEqual(await bodiesOn(runner, 'POS', 'Local'), ['{"n":10.50}']);
    await turn('EM', 'online');
    await logged(/Booked 10.50/);
  });

  it('fail to write to a queue on another device while offline, and wait to read one', async () => {
    const items = [
      app('Till', 'POS', { output: 'Sales' }),
      app('Hub', 'HUB', { output: 'Sales' }),
      app('Ledger', 'EM', { input: 'Sales' }),
      queue('Q'),
      provider('Http'),
    ];
    const flows = sell + book + posting('hub', 'steps: [{ publish: { output: Hub.Sales } }]');
    const { send, turn, logged, log } = await run(
      [...items, link('Till', 'Q', 'Http'), link('Hub', 'Q'), link('Q', 'Ledger', 'Http')],
      flows,
    );
    await turn('HUB', 'offline');
    assert.deepEqual(
      [(await send('/sell', { json: { n: 1 } })).status, (await send('/hub', { json: { n: 2 } })).status],
      [502, 204],
    );
    await turn('HUB', 'online');
    await logged(/Booked 2/);
    assert.match(log.slice(-2).join(), /^HUB is online.,Booked 2/);
  });

  it('write on the device that their message came to, to every queue of the output', async () => {
    const relay = [
      app('Relay', undefined, { input: 'In', output: 'Out' }),
      queue('A'),
      queue('B'),
      link('Central', 'Relay.In', 'Jdbc', { toHostId: 'EM' }),
      link('Relay.Out', 'A'),
      link('Relay.Out', 'B'),
    ];
    const flow =
      '  relay:\n    trigger: { input: { application: Relay, name: In } }\n    steps: [{ publish: { output: Out } }]\n';
    const { send, runner } = await run([...storeAndForward(), ...relay], sell + flow, '', { poll: 10 });
    await send('/sell', { json: 1 });
    await until(
      async () => (await bodiesOn(runner, 'EM', 'B')).length,
      () => 'Nothing came.',
    );
    assert.deepEqual([await bodiesOn(runner, 'EM', 'A'), await bodiesOn(runner, 'POS', 'A')], [['1'], []]);
  });

  it("say so when an output is not on the device that is being run, and refuse a device that there isn't", async () => {
    const { send, logged } = await run(storeAndForward(), sell, '', { device: 'EM' });
    assert.equal((await send('/sell', { json: 1 })).status, 500);
    await logged(/Till.Sales is not linked on EM/);
    await assert.rejects(run(storeAndForward(), sell, '', { device: 'TILL' }), /no device type TILL. It has POS, EM/);
  });

  it('take up a changed diagram on a reload, and lose nothing', async () => {
    const { send, runner, folder, logged } = await run(storeAndForward({ pollInterval: 600_000 }), sell + book);
    await send('/sell', { json: { n: 1 } });
    writeFiles(folder, { 'estate.xml': diagram(storeAndForward({ pollInterval: 10 })) });
    await runner.reload();
    await logged(/Booked 1/);
  });

  describe('that call a web service', () => {
    const endpoint = (url, others = {}) => [
      app('Till', 'POS', { output: 'Pay' }),
      service('Bank'),
      rest('Rest', { url, ...others }),
      link('Till.Pay', 'Bank', 'Rest'),
    ];
    const mapped = (url, account = '') =>
      `  providers: { Rest: bank }\n${account}connectors:\n  bank: { type: http, url: "${url}" }\n`;
    const pay = posting(
      'pay',
      'steps:',
      '  - http:',
      '      output: Till.Pay',
      '      body: { a: 1 }',
      '      headers: { x-own: mine }',
      '      variables: ',
      '        card: ${request.body}',
      'response: { body: "${last.status} ${last.body}" }',
    );

    it("use the endpoint's method, path, query, headers and account, at the connector's origin", async () => {
      const bank = await backEnd(() => 'yes');
      const others = {
        httpMethod: 'PUT',
        accountCredentialsId: 'BANK',
        queryParams: { p: { name: 'of', value: '#{card}' } },
        headers: {
          h: [
            { name: 'X-Card', value: '#{card}' },
            { name: 'X-Own', value: 'theirs' },
          ],
        },
      };
      const account = '  credentials:\n    BANK: { username: pos, password: "${env.UNSET ?? \'pw\'}" }\n';
      const { send } = await run(endpoint('#{baseUrl}cards/#{card}', others), pay, mapped(`${bank.url}/v1`, account));
      assert.equal((await send('/pay', { json: 'a/b&c' })).text, '200 yes');
      const [{ method, url, headers, text }] = bank.calls;
      assert.deepEqual([method, url, text], ['PUT', '/v1/cards/a%2Fb%26c?of=a%2Fb%26c', '{"a":1}']);
      assert.partialDeepStrictEqual(headers, {
        'x-card': 'a/b&c',
        'x-own': 'mine',
        authorization: `Basic ${btoa('pos:pw')}`,
      });
      for (const card of ['..', 'a\r\nX-More: 1']) assert.equal((await send('/pay', { json: card })).status, 500);
      assert.equal(bank.calls.length, 1);
    });

    it("take an account's URL in place of the endpoint's, and send a SOAP action", async () => {
      const [bank, other] = [await backEnd(), await backEnd()];
      const account = `  credentials:\n    BANK: { url: "${other.url}/soap" }\n`;
      const { send } = await run(
        endpoint(`${bank.url}/old`, { accountCredentialsId: 'BANK', soapAction: 'urn:pay' }),
        pay,
        mapped(bank.url, account),
      );
      await send('/pay', { json: 1 });
      const [{ url, headers, text }] = other.calls;
      assert.deepEqual(
        [url, headers.soapaction, headers['content-type'], bank.calls],
        ['/soap', '"urn:pay"', 'text/xml; charset=utf-8', []],
      );
      assert.match(text, /<a>1<\/a>/);
    });

    it('contact no URL of the diagram until it is mapped', async () => {
      const bank = await backEnd();
      const { send, runner } = await run(endpoint(bank.url), pay);
      assert.equal((await send('/pay', { json: 1 })).text, '202 ');
      assert.deepEqual([await bodiesOn(runner, 'shared', 'Bank'), bank.calls], [['{"a":1}'], []]);
    });

    it('get their answer from the flow that the service leads to', async () => {
      const answer =
        '  answer:\n    trigger: { input: { application: Cards, name: In } }\n    response: { status: 201, body: "got ${request.body.a}" }\n';
      const { send } = await run(
        [...endpoint('/pay'), app('Cards', 'EM', { input: 'In' }), link('Bank', 'Cards.In')],
        pay + answer,
      );
      assert.equal((await send('/pay', { json: 1 })).text, '201 got 1');
    });

    it('publish to it only when the transaction commits, and fail on its refusal', async () => {
      const bank = await backEnd(({ text }, response) => void response.writeHead(text === '"bad"' ? 500 : 204).end());
      const flow = posting(
        'pay',
        'transaction: always-begin',
        'steps:',
        '  - publish: { output: Till.Pay }',
        '  - { when: request.body == "undo", stop: { error: NO } }',
      );
      const { send } = await run(endpoint('http://bank.example/pay'), flow, mapped(bank.url));
      const statuses = [];
      for (const json of ['undo', 'good', 'bad']) statuses.push((await send('/pay', { json })).status);
      assert.deepEqual(statuses, [422, 204, 502]);
      assert.deepEqual(
        bank.calls.map(({ method, url, text }) => `${method} ${url} ${text}`),
        ['POST /pay "good"', 'POST /pay "bad"'],
      );
    });
  });
});
