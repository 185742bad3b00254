import assert from 'node:assert/strict';
import { writeFiles } from '../../support/cli.ts';
import { backEnd, closeAll, serve } from '../../support/http.ts';
import { embeddedTransport } from '../../support/messaging/embedded.ts';
import { connectorOn } from '../../support/messaging/project.ts';
import { collect, json, until, valueIn } from '../../support/messaging/transport.ts';

const relay = (url: string, mark = 'old') => `
flows:
  relay:
    trigger:
      queue: { name: in }
    steps:
      - http: { url: '${url}', body: '\${request.body}' }
      - publish: { queue: out, body: [${mark}, '\${request.body}', '\${request.attempt}'] }
`;

/** A runner that is in the middle of the first of three messages. */
async function midRun() {
  const transport = await embeddedTransport();
  const held = Promise.withResolvers();
  const { url, calls } = await backEnd(() => held.promise);
  await transport.put('in', [1, 2, 3].map(json));
  const served = await serve(relay(url), {}, { data: transport.data });
  await until(
    () => calls.length === 1,
    () => 'the first run',
  );
  const left = async (queue) => (await transport.drain(queue)).map(valueIn);
  return { ...served, transport, url, left, answer: () => held.resolve({}) };
}

describe('messages, as the runner stops and reloads', () => {
  afterEach(closeAll);

  it('finishes the run under way on a graceful stop, and starts no other', async () => {
    const { runner, answer, left } = await midRun();
    const stopped = runner.stop(true);
    answer();
    await stopped;
    assert.deepEqual([await left('out'), await left('in')], [[['old', 1, 1]], [2, 3]]);
  });

  it('gives a cancelled run back, in its place and with no attempt counted', async () => {
    const { runner, answer, transport, url } = await midRun();
    await runner.stop(false);
    answer();
    await serve(relay(url), {}, { data: transport.data });
    assert.deepEqual(
      (await collect(transport, 'out', 3)).map(valueIn),
      [1, 2, 3].map((n) => ['old', n, 1]),
    );
  });

  it('keeps the order across two reloads, and finishes the run on its own version', async () => {
    const { runner, answer, transport, url, folder } = await midRun();
    for (const mark of ['newer', 'newest']) {
      writeFiles(folder, { 'test.flow.yaml': relay(url, mark) });
      await runner.reload();
    }
    answer();
    assert.deepEqual((await collect(transport, 'out', 3)).map(valueIn), [
      ['old', 1, 1],
      ['newest', 2, 1],
      ['newest', 3, 1],
    ]);
  });

  it('does not wait out an ordered retry to stop', async () => {
    const transport = await embeddedTransport();
    await transport.put('in', [json(1)]);
    const trigger = 'queue: { name: in, ordered: true, redelivery: { count: 1, delay: 1h } }';
    const { runner, log } = await serve(
      `flows:\n  a:\n    trigger: { ${trigger} }\n    steps: [stop: { error: NO }]`,
      {},
      { data: transport.data },
    );
    await until(
      () => log.some((line) => line.includes('runs again in 1h')),
      () => log.join('\n'),
    );
    await runner.stop(true);
    assert.deepEqual((await transport.drain('in')).map(valueIn), [1]);
  });

  it('consumes nothing for a flow with errors', async () => {
    const transport = await embeddedTransport();
    await transport.put('in', [json(1)]);
    await transport.put('other', [json(2)]);
    const flows = `
flows:
  faulty: { trigger: { queue: { name: in } }, steps: [goto: nowhere] }
  sound: { trigger: { queue: { name: other } }, steps: [publish: { queue: out }] }`;
    await serve(flows, {}, { data: transport.data, proceed: true });
    await collect(transport, 'out', 1);
    assert.deepEqual((await transport.drain('in')).map(valueIn), [1]);
  });

  it('warns of a topic with no subscriber and of an orphan, which gathers messages until it is removed', async () => {
    const transport = await embeddedTransport();
    const publishing =
      'flows:\n  tell: { trigger: { http: { path: "/{name}" } }, steps: [publish: { topic: "${name}", body: 1 }] }\n';
    const { runner, folder, send, log } = await serve(
      `${publishing}  hear: { trigger: { topic: { name: news } } }`,
      {},
      { data: transport.data },
    );
    await send('/gossip');
    assert.deepEqual(log, ['No one subscribes to the topic gossip on broker, so its message reached no one.']);
    writeFiles(folder, { 'test.flow.yaml': publishing });
    await runner.reload();
    assert.match(log[1], /^No flow reads the subscription hear on broker, .* "millrace queue unsubscribe hear"/);
    await send('/news');
    const connector = await connectorOn(transport);
    await connector.unsubscribe('hear');
    await connector.close();
    await send('/news');
    assert.equal((await transport.drain('hear')).length, 1);
  });

  it('shows observers a message from the run that sent it to its dead letter', async () => {
    const seen = [];
    const observer = {
      io: (frame, _step, { send }, perform) => (seen.push(frame.run.id, send.message.id), perform()),
      deadLettered: ({ frame }, queue) => void seen.push(frame.run.request.message.id, queue),
    };
    const flows = `
flows:
  accept: { trigger: { http: { path: /in } }, steps: [publish: { queue: in, body: 1 }] }
  refuse: { trigger: { queue: { name: in, deadLetter: refused } }, steps: [stop: { error: NO, redeliver: false }] }`;
    await (await serve(flows, {}, { observers: [observer] })).send('/in');
    await until(
      () => seen.length === 4,
      () => 'the dead letter',
    );
    const [run, sent, received, queue] = seen;
    assert.ok(sent.startsWith(`${run}.`));
    assert.deepEqual([received, queue], [sent, 'refused']);
  });
});
