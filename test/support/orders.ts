import assert from 'node:assert/strict';
import { whenReady } from './cli.ts';
import { copyOfExample } from './examples.ts';
import { TestProcess } from './processes.ts';

export const order = '{"id":"A-1001","amount":19.90}';

/** Runs examples/orders with some copy of `millrace`, posts an order, and waits until the second flow has consumed it. */
export async function placeOrder(command: string, ...args: string[]) {
  const runner = await whenReady(new TestProcess(command, [...args, 'run', copyOfExample('orders'), '--port', '0']));
  const url = `${runner.url}/orders`;
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: order });
  const answer = `${response.status} ${await response.text()}`;
  assert.equal(answer, '202 {"accepted":"A-1001"}');
  const consumed = await runner.waitForLine('Recorded A-1001');
  await runner.stop();
  return { url, answer, consumed };
}
