// A relay of one shard as one would write it by hand: each page is put on the other stream. It keeps no checkpoint.
import { setTimeout as sleep } from 'node:timers/promises';
import { Kinesis } from '@aws-sdk/client-kinesis';
import { NodeHttpHandler } from '@smithy/node-http-handler';

const [settings, from, to] = process.argv.slice(2);
const { region, url: endpoint, ...credentials } = JSON.parse(settings);
const kinesis = new Kinesis({ region, endpoint, credentials, requestHandler: new NodeHttpHandler() });
const start = { StreamName: from, ShardId: 'shardId-000000000000', ShardIteratorType: 'TRIM_HORIZON' };
let { ShardIterator } = await kinesis.getShardIterator(start);
console.log('ready');
for (;;) {
  // A shard takes five reads a second.
  const pause = sleep(200);
  const { Records, NextShardIterator } = await kinesis.getRecords({ ShardIterator, Limit: 2000 });
  while (Records.length > 0) {
    const copies = Records.splice(0, 500).map(({ Data, PartitionKey }) => ({ Data, PartitionKey }));
    const { FailedRecordCount } = await kinesis.putRecords({ StreamName: to, Records: copies });
    if (FailedRecordCount > 0) throw new Error('Some records were not stored.');
  }
  ShardIterator = NextShardIterator;
  await pause;
}
