// A JSON POST that calls one back end and shapes its answer.
import { makeProject, startRunner } from '../../support/cli.ts';
import { httpTrial } from '../support/http-trial.ts';
import { interleaved } from '../support/measure.ts';
import { nodeRedWith, startHandWritten } from '../support/peers.ts';
import type { Result } from '../support/results.ts';

const flow = (bank: string) => `
connectors:
  bank: { type: http, url: '${bank}' }
flows:
  pay:
    trigger:
      http: { method: POST, path: /payments }
    params:
      id: text
      account: text
      amount: number
    steps:
      - id: charge
        http:
          connector: bank
          path: /charges
          body:
            account: \${account}
            amount: \${amount}
    response:
      body:
        id: \${id}
        status: \${charge.body.result.status}
        reference: \${charge.body.result.reference}
        amount: \${charge.body.charged}
`;

const nodes = (bank: string) => [
  { type: 'http in', method: 'post', url: '/payments' },
  {
    type: 'function',
    func: 'const { id, account, amount } = msg.payload; msg.id = id; msg.payload = { account, amount }; return msg;',
  },
  { type: 'http request', method: 'POST', url: `${bank}/charges`, ret: 'obj', persist: true },
  {
    type: 'function',
    func: `const { result, charged } = msg.payload;
      msg.headers = {};
      msg.payload = { id: msg.id, status: result.status, reference: result.reference, amount: charged };
      return msg;`,
  },
  { type: 'http response' },
];

const payments = Array.from({ length: 1000 }, (_, n) => ({
  id: `P${n}`,
  account: `DE${n * 7919}`,
  amount: (n * 137 + 1) / 100,
}));
const answers = payments.map(({ id, account, amount }) =>
  JSON.stringify({ id, status: 'APPROVED', reference: `R-${account}`, amount }),
);
const load = {
  path: '/payments',
  bodies: payments.map((payment) => JSON.stringify(payment)),
  isRight: (answer: string, index: number) => answer === answers[index],
};

export async function run(): Promise<Result[]> {
  const bank = await startHandWritten('bank');
  const project = makeProject({ 'millrace.yaml': 'name: bench', 'pay.flow.yaml': flow(bank.url) });
  const startNodeRed = nodeRedWith(nodes(bank.url));
  const { millrace, nodeRed, byHand } = await interleaved(3, {
    millrace: () => httpTrial(() => startRunner(project), load),
    byHand: () => httpTrial(() => startHandWritten('payment-gateway', bank.url), load),
    nodeRed: () => httpTrial(startNodeRed, load),
  });

  const peers = { 'Node-RED': nodeRed, 'hand-written': byHand };
  const row = (measure, unit, key, name, target?): Result => {
    return { measure, unit, millrace: millrace[key], peer: { name, value: peers[name][key] }, target };
  };
  return [
    row('Rate', 'requests/s', 'rate', 'Node-RED', { atLeast: 8 }),
    row('Rate', 'requests/s', 'rate', 'hand-written', { atLeast: 0.75 }),
    row('Processor time', 'µs/request', 'cpu', 'hand-written'),
    row('Start to first answer', 'ms', 'startUp', 'Node-RED', { atMost: 0.2 }),
    row('Peak memory', 'MB', 'memory', 'Node-RED', { atMost: 0.5 }),
  ];
}
