// A streaming split over one request of 1 GB, as a JSON list and as CSV.
import { pipeline } from 'node:stream/promises';
import { makeProject, startRunner } from '../../support/cli.ts';
import { begin } from '../../support/http.ts';
import { memoryOf, timed } from '../support/measure.ts';
import type { Result } from '../support/results.ts';

// Only the last item is put in the cache, so the answer shows that all before it were counted.
const flow = `
flows:
  load:
    trigger:
      http: { method: POST, path: /load }
    steps:
      - split:
          over: \${request.body}
          streaming: true
          steps:
            - when: item.sku == "last"
              cache: { before: "\${index}" }
    response:
      body: \${cache.before}
`;

const name = 'A line of the order with a description of some length';
const formats = {
  JSON: {
    type: 'application/json',
    start: '[',
    item: `{"sku":"A-1","name":"${name}","price":10.50},`,
    end: '{"sku":"last"}]',
  },
  CSV: { type: 'text/csv', start: 'sku,name,price\r\n', item: `A-1,${name},10.50\r\n`, end: 'last,,0\r\n' },
};
const megabytes = 1024;

export async function run(): Promise<Result[]> {
  const project = makeProject({ 'millrace.yaml': 'name: bench', 'load.flow.yaml': flow });
  const results: Result[] = [];
  for (const [format, { type, start, item, end }] of Object.entries(formats)) {
    const perMegabyte = Math.ceil(2 ** 20 / item.length);
    const pieces = [start, ...Array(megabytes).fill(Buffer.from(item.repeat(perMegabyte))), end];
    const runner = await startRunner(project);
    const { request, received } = begin(runner.url, '/load', { type });
    const { value, ms } = await timed(() => Promise.all([received, pipeline(pieces, request)]));
    if (value[0].text !== String(megabytes * perMegabyte)) throw new Error(`The split answered ${value[0].text}`);
    results.push(
      {
        measure: `1 GB of ${format}: peak memory`,
        unit: 'MB',
        millrace: memoryOf(runner).peak,
        target: { atMost: 250 },
      },
      { measure: `1 GB of ${format}: rate`, unit: 'MB/s', millrace: (megabytes * 1000) / ms },
    );
    await runner.kill();
  }
  return results;
}
