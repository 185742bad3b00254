// A relay as one would write it by hand: eight workers each receive ten messages, send them on and delete them.
import { SQS } from '@aws-sdk/client-sqs';

const [settings, from, to] = process.argv.slice(2);
const { region, url, accessKeyId, secretAccessKey } = JSON.parse(settings);
const sqs = new SQS({ region, endpoint: url, credentials: { accessKeyId, secretAccessKey } });
const [source, target] = await Promise.all([from, to].map((QueueName) => sqs.getQueueUrl({ QueueName })));

async function work() {
  const wanted = { MaxNumberOfMessages: 10, WaitTimeSeconds: 20, MessageAttributeNames: ['All'] };
  for (;;) {
    const { Messages } = await sqs.receiveMessage({ QueueUrl: source.QueueUrl, ...wanted });
    if (!Messages?.length) continue;
    const { Successful } = await sqs.sendMessageBatch({
      QueueUrl: target.QueueUrl,
      Entries: Messages.map(({ Body, MessageAttributes }, Id) => ({
        Id: `${Id}`,
        MessageBody: Body,
        MessageAttributes,
      })),
    });
    const Entries = Successful.map(({ Id }) => ({ Id, ReceiptHandle: Messages[Id].ReceiptHandle }));
    await sqs.deleteMessageBatch({ QueueUrl: source.QueueUrl, Entries });
  }
}
console.log('ready');
await Promise.all(Array.from({ length: 8 }, work));
