// A JSON POST that calls one back end and shapes its answer: as a flow, as Node-RED's nodes, and as a load.

export const flow = (bank: string) => `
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

export const nodes = (bank: string) => [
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
export const load = {
  path: '/payments',
  bodies: payments.map((payment) => JSON.stringify(payment)),
  isRight: (answer: string, index: number) => answer === answers[index],
};
