import { serveJson } from './serve-json.js';

serveJson(({ account, amount }) => ({
  result: { status: 'APPROVED', reference: `R-${account}` },
  account: { id: account, currency: 'EUR', holder: 'Zoë Example' },
  charged: amount,
}));
