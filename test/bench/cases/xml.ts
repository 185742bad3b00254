// An XML POST that calls one XML back end and shapes its answer; and the same in SOAP 1.1 envelopes.
import { makeProject, startRunner } from '../../support/cli.ts';
import { httpTrial } from '../support/http-trial.ts';
import { interleaved } from '../support/measure.ts';
import { nodeRedWith, startHandWritten } from '../support/peers.ts';
import type { Result } from '../support/results.ts';

const namespace = 'http://schemas.xmlsoap.org/soap/envelope/';

function flow(bank: string, isSoap: boolean): string {
  const root = isSoap ? 'Envelope.Body.' : '';
  const body = (content: string) => (isSoap ? `{ Envelope: { Body: ${content} } }` : content);
  const result = (name: string) => `"\${charge.body.${root}result.${name}}"`;
  return `
connectors:
  bank: { type: http, url: '${bank}' }
flows:
  pay:
    trigger:
      http: { method: POST, path: /payments }
    params:
      id: { type: text, path: ${root}payment.@id }
      account: { type: text, path: ${root}payment.account }
      amount: { type: number, path: ${root}payment.amount }
    steps:
      - id: charge
        http:
          connector: bank
          ${isSoap ? 'soapAction: urn:charge' : 'contentType: text/xml'}
          body: ${body('{ charge: { account: "${account}", amount: "${amount}" } }')}
    response:
      contentType: text/xml
      body: ${body(`{ receipt: { id: "\${id}", reference: ${result('reference')}, amount: ${result('charged')} } }`)}
`;
}

function nodes(bank: string, isSoap: boolean): object[] {
  const opened = isSoap ? "msg.payload['s:Envelope']['s:Body'][0]" : 'msg.payload';
  const element = (name: string) => `${opened}.${name}${isSoap ? '[0]' : ''}`;
  const body = (content: string) =>
    isSoap ? `{ 'soap:Envelope': { $: { 'xmlns:soap': '${namespace}' }, 'soap:Body': ${content} } }` : content;
  const xml = { type: 'xml', property: 'payload' };
  return [
    { type: 'http in', method: 'post', url: '/payments' },
    xml,
    {
      type: 'function',
      func: `const { $, account, amount } = ${element('payment')};
        msg.id = $.id;
        msg.headers = { 'content-type': 'text/xml'${isSoap ? `, SOAPAction: '"urn:charge"'` : ''} };
        msg.payload = ${body('{ charge: { account, amount } }')};
        return msg;`,
    },
    xml,
    { type: 'http request', method: 'POST', url: bank, ret: 'txt', persist: true },
    xml,
    {
      type: 'function',
      func: `const { reference, charged } = ${element('result')};
        msg.headers = { 'content-type': 'text/xml' };
        msg.payload = ${body('{ receipt: { id: msg.id, reference, amount: charged } }')};
        return msg;`,
    },
    xml,
    { type: 'http response' },
  ];
}

function load(isSoap: boolean) {
  const wrapped = (xml: string) =>
    isSoap ? `<s:Envelope xmlns:s="${namespace}"><s:Body>${xml}</s:Body></s:Envelope>` : xml;
  const payments = Array.from({ length: 1000 }, (_, n) => [`P${n}`, `DE${n * 7919}`, (n * 1.37 + 1).toFixed(2)]);
  const receipts = payments.map(
    ([id, account, amount]) =>
      `<receipt><id>${id}</id><reference>R-${account}</reference><amount>${amount}</amount></receipt>`,
  );
  return {
    path: '/payments',
    contentType: 'text/xml',
    bodies: payments.map(([id, account, amount]) =>
      wrapped(`<payment id="${id}"><account>${account}</account><amount>${amount}</amount></payment>`),
    ),
    isRight: (answer: string, index: number) =>
      answer.includes(receipts[index]) && answer.includes(namespace) === isSoap,
  };
}

export async function run(): Promise<Result[]> {
  const bank = await startHandWritten('xml-bank');
  const results: Result[] = [];
  for (const isSoap of [false, true]) {
    const project = makeProject({ 'millrace.yaml': 'name: bench', 'pay.flow.yaml': flow(bank.url, isSoap) });
    const startNodeRed = nodeRedWith(nodes(bank.url, isSoap));
    const { millrace, nodeRed } = await interleaved(3, {
      millrace: () => httpTrial(() => startRunner(project), load(isSoap)),
      nodeRed: () => httpTrial(startNodeRed, load(isSoap)),
    });
    results.push({
      measure: isSoap ? 'SOAP rate' : 'XML rate',
      unit: 'requests/s',
      millrace: millrace.rate,
      peer: { name: 'Node-RED', value: nodeRed.rate },
      target: { atLeast: 5 },
    });
  }
  return results;
}
