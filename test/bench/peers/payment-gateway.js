import { Pool } from 'undici';
import { serveJson } from './serve-json.js';

const bank = new Pool(process.argv[2], { connections: 200 });

serveJson(async ({ id, account, amount }) => {
  const { body } = await bank.request({
    method: 'POST',
    path: '/charges',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ account, amount }),
  });
  const { result, charged } = await body.json();
  return { id, status: result.status, reference: result.reference, amount: charged };
});
