import assert from 'node:assert/strict';
import { backEnd, closeAll } from '../../support/http.ts';
import { meddling, signingContract, startSqs } from '../../support/messaging/aws.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { logged, serveOn } from '../../support/messaging/server-contract.ts';
import { receiveAll, relaying, sendAll, serviceContract } from '../../support/messaging/service-contract.ts';
import { collect, json, until, valueIn } from '../../support/messaging/transport.ts';

describe('delivery on SQS, as moto emulates it', () => {
  let sqs;
  before(async () => (sqs = await startSqs()));
  after(() => sqs?.stop());
  afterEach(closeAll);

  deliveryContract(() => sqs, { lacks: ['topics', 'replies', 'order'], messages: 40 });
  serviceContract(() => sqs, { largest: 2 ** 20, hasLeases: true });
  signingContract(() => sqs, 'GetQueueUrl');

  it("sends again only what a batch failed to store, and reports what was the sender's fault", async () => {
    const faults = new Map([
      ['1', { Code: 'InternalError', SenderFault: false }],
      ['2', { Code: 'InvalidParameterValue', Message: 'Not this one.', SenderFault: true }],
    ]);
    const settings = await meddling(sqs.settings, {
      async SendMessageBatch({ Entries, ...input }, forward) {
        const Failed = Entries.filter((each) => faults.has(each.MessageBody)).map(({ Id, MessageBody }) => ({
          Id,
          ...faults.get(MessageBody),
        }));
        const others = Entries.filter((each) => !faults.has(each.MessageBody));
        faults.clear();
        return { ...(await forward({ ...input, Entries: others })), Failed };
      },
    });
    await assert.rejects(sendAll(settings, 'partly', [{}, {}, {}, {}]), /InvalidParameterValue: Not this one/);
    assert.deepEqual((await sqs.drain('partly')).map(valueIn).sort(), [0, 1, 3]);
  });

  it('deletes again what a batch failed to delete, with no second run', async () => {
    let deletions = 0;
    const settings = await meddling(sqs.settings, {
      DeleteMessageBatch: () =>
        deletions++ === 0 ? { Successful: [], Failed: [{ Id: '0', Code: 'InternalError', SenderFault: false }] } : null,
    });
    await sqs.put('sticky.in', [json(1)]);
    const { runner } = await serveOn(settings, `flows:\n${relaying('sticky.in', 'sticky.out')}`);
    await collect(sqs, 'sticky.out', 1);
    await runner.stop(true);
    assert.deepEqual([deletions, await sqs.drain('sticky.in'), await sqs.drain('sticky.out')], [2, [], []]);
  });

  it('does not run a message again that comes back while it is running, and deletes it by its new handle', async () => {
    const [handles, deleted] = [[], []];
    const settings = await meddling(sqs.settings, {
      ChangeMessageVisibilityBatch: (input, forward) =>
        forward({ ...input, Entries: input.Entries.map((entry) => ({ ...entry, VisibilityTimeout: 0 })) }),
      async ReceiveMessage(_input, forward) {
        const answer = await forward();
        handles.push(...(answer.Messages ?? []).map(({ ReceiptHandle }) => ReceiptHandle));
        return answer;
      },
      DeleteMessageBatch: ({ Entries }) =>
        void deleted.push({ runs: calls.length, isNew: Entries[0].ReceiptHandle !== handles[0] }),
    });
    const { url, calls } = await backEnd(() =>
      until(
        () => handles.length > 2,
        () => 'the lease to lapse',
      ),
    );
    await sqs.put('lapsing', [json(1)]);
    await serveOn(
      { ...settings, lease: '1s' },
      `flows:\n  a: { trigger: { queue: { name: lapsing } }, concurrency: 2, steps: [http: { url: '${url}' }] }`,
    );
    await until(
      () => deleted.length > 0,
      () => 'the deletion',
    );
    assert.deepEqual(deleted[0], { runs: 1, isNew: true });
  });

  it('keeps order on a FIFO queue, and warns that `ordered` cannot on another', async () => {
    const twins = Array.from({ length: 12 }, () => ({ id: 'same', key: 'till 7' }));
    await sendAll(sqs.settings, 'line.fifo', twins);
    await serveOn(sqs.settings, `flows:\n${relaying('line.fifo', 'line.out.fifo', 'ordered: true')}`);
    assert.deepEqual((await collect(sqs, 'line.out.fifo', 12)).map(valueIn), [...twins.keys()]);
    const { log } = await serveOn(sqs.settings, `flows:\n${relaying('crowd', 'crowd.out', 'ordered: true')}`);
    await logged(log, /^Connector broker cannot keep crowd in order: .* ends in \.fifo/);
  });

  it("reads another program's message, and makes a queue that keeps messages for 14 days", async () => {
    await sendAll(sqs.settings, 'made', [{}]);
    await sqs.drain('made');
    const QueueUrl = sqs.urlOf('made');
    const { Attributes } = await sqs.client.getQueueAttributes({ QueueUrl, AttributeNames: ['All'] });
    assert.equal(Attributes.MessageRetentionPeriod, '1209600');
    const MessageAttributes = {
      price: { DataType: 'Number', StringValue: '10.5' },
      seal: { DataType: 'Binary', BinaryValue: Buffer.from([255]) },
    };
    const { MessageId } = await sqs.client.sendMessage({ QueueUrl, MessageBody: 'Zoë', MessageAttributes });
    const [{ id, body, headers }] = await receiveAll(sqs.settings, 'made', 1);
    assert.deepEqual([id, String(body), headers], [MessageId, 'Zoë', { price: '10.5', seal: '/w==' }]);
  });
});
