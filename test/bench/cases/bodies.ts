// JSON bodies that are read, summed and sent back: one full of prices, and large ones.
import { makeProject, startRunner } from '../../support/cli.ts';
import { httpTrial } from '../support/http-trial.ts';
import { interleaved } from '../support/measure.ts';
import { nodeRedWith } from '../support/peers.ts';
import type { Result } from '../support/results.ts';

const flow = `
flows:
  total:
    trigger:
      http: { method: POST, path: /total }
    params:
      lines: list
    response:
      body:
        total: \${sum(map(lines, line => line.price * line.count))}
        lines: \${lines}
`;

// Node-RED computes in doubles, so its total is rounded here, and it gives 10.50 back as 10.5.
const nodes = [
  { type: 'http in', method: 'post', url: '/total' },
  {
    type: 'function',
    func: `const { lines } = msg.payload;
      const total = lines.reduce((sum, line) => sum + line.price * line.count, 0);
      msg.payload = { total: Math.round(total * 100) / 100, lines };
      return msg;`,
  },
  { type: 'http response' },
];

function order(size: number) {
  const lines = Array.from({ length: size }, (_, n) => ({ cents: ((n * 137) % 100_000) + 1, count: (n % 7) + 1 }));
  const total = lines.reduce((sum, { cents, count }) => sum + cents * count, 0) / 100;
  const written = lines.map(
    ({ cents, count }, n) =>
      `{"sku":"SKU-${n}","name":"A line of the order","price":${(cents / 100).toFixed(2)},"count":${count}}`,
  );
  return {
    path: '/total',
    bodies: [Buffer.from(`{"lines":[${written.join(',')}]}`)],
    isRight: (answer: string) => answer.startsWith(`{"total":${total},"lines":[{`),
  };
}

export async function run(): Promise<Result[]> {
  const project = makeProject({ 'millrace.yaml': 'name: bench', 'total.flow.yaml': flow });
  const startMillrace = () => startRunner(project);
  const startNodeRed = nodeRedWith(nodes, { apiMaxLength: '32mb' });
  const [prices, megabyte, tenMegabytes] = [100, 14_000, 140_000].map(order);
  const alone = { connections: 1, warmUp: 1, seconds: 2 };
  const figures = await interleaved(3, {
    prices: () => httpTrial(startMillrace, prices),
    theirPrices: () => httpTrial(startNodeRed, prices),
    small: () => httpTrial(startMillrace, megabyte, alone),
    large: () => httpTrial(startMillrace, tenMegabytes, alone),
    theirLarge: () => httpTrial(startNodeRed, tenMegabytes, alone),
  });
  const ms = (name: keyof typeof figures) => 1000 / figures[name].rate;
  const nodeRed = (value: number) => ({ name: 'Node-RED, inexact', value });
  return [
    {
      measure: '100 prices',
      unit: 'requests/s',
      millrace: figures.prices.rate,
      peer: nodeRed(figures.theirPrices.rate),
    },
    { measure: '10 MB', unit: 'ms', millrace: ms('large'), peer: nodeRed(ms('theirLarge')) },
    {
      measure: '10 MB',
      unit: 'ms',
      millrace: ms('large'),
      peer: { name: 'itself, 1 MB', value: ms('small') },
      target: { atMost: 12 },
    },
  ];
}
