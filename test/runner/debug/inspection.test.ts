import assert from 'node:assert/strict';
import { debugSessions } from '../../support/debug.ts';

const flows = `
constants:
  rate: 0.15
flows:
  pay:
    trigger: { http: { path: /pay } }
    params:
      card: { type: text, secret: true }
      order: object
    steps:
      - cache: { seen: "\${order.id}" }
      - id: found
        sql: select 7 as seven
      - log: here
    response:
      body: \${order}
`;

describe('looking at a stopped run', () => {
  const start = debugSessions();

  async function stopped(order = '{"id":9007199254740993,"price":10.50}') {
    const session = start({ 'a.flow.yaml': flows, '.env': 'BANK_TOKEN=tok-123456' });
    await (await session.begin({ breakpoints: ['log: here'] })).ready();
    session.answer = session.post('/pay', `{"card":"4111111111111111","order":${order}}`, {
      authorization: 'Bearer abc',
      'x-auth-token': 'hush-789',
    });
    await session.stopsAt('log: here');
    return session;
  }

  it('shows each scope with exact digits', async () => {
    const session = await stopped();
    const shown = async (name) => session.shown(await session.scope(name));
    assert.equal((await shown('Variables')).order, '{id: 9007199254740993, price: 10.50}');
    assert.equal((await shown('Request')).method, '"POST"');
    assert.deepEqual(Object.keys(await shown('Step results')), ['found', 'last']);
    assert.deepEqual(await shown('Constants'), { rate: '0.15' });
    assert.deepEqual(await shown('Cache'), { seen: '9007199254740993' });
  });

  it('masks secrets everywhere', async () => {
    const session = await stopped();
    for (const expression of [
      'card',
      'request.body',
      'request.bytes',
      'request.headers',
      "request.headers['x-auth-token']",
      'env.BANK_TOKEN',
      'concat("x", card)',
      'number(concat("x", card))',
    ]) {
      await session.evaluate(expression, 'clipboard').catch(() => undefined);
      const value = await session.evaluate(expression).catch(() => undefined);
      if (value?.variablesReference) await session.shown(value);
    }
    assert.equal((await session.shown(await session.scope('Variables'))).card, '"***"');
    assert.doesNotMatch(session.adapter.stdout, /4111111111111111|tok-123456|Bearer abc|hush-789/);
  });

  it('evaluates, completes and refuses in the expression language', async () => {
    const session = await stopped();
    assert.equal(await session.result('order.price * (1 + rate)'), '12.075');
    assert.equal((await session.evaluate('${found.rows[0].seven}', 'hover')).result, '7');
    assert.equal((await session.evaluate('order', 'clipboard')).result, '{"id":9007199254740993,"price":10.50}');
    await assert.rejects(session.evaluate('ordr'), /no variable ordr/);
    const labels = async (text) =>
      (await session.ask('completions', { text, column: text.length + 1 })).targets.map(({ label }) => label);
    assert.deepEqual(await labels('1 + order.'), ['id', 'price']);
    assert.ok(new Set(await labels('ro')).isSupersetOf(new Set(['round', 'order', 'rate', 'request'])));
  });

  it('sets a variable, and a field inside one', async () => {
    const session = await stopped();
    const { variables } = await session.ask('variables', await session.scope('Variables'));
    const { variablesReference } = variables.find(({ name }) => name === 'order');
    const set = await session.ask('setVariable', { variablesReference, name: 'price', value: '1.10' });
    assert.equal(set.value, '1.10');
    await session.go('continue');
    assert.equal(await (await session.answer).text(), '{"id":9007199254740993,"price":1.10}');
  });

  it('pages a long list', async () => {
    const session = await stopped(
      JSON.stringify({ id: 1, lines: Array.from({ length: 50_000 }, (_, index) => index * 2) }),
    );
    const lines = await session.evaluate('order.lines');
    assert.equal(lines.indexedVariables, 50_000);
    assert.deepEqual(await session.shown(lines, { filter: 'indexed', start: 40_000, count: 2 }), {
      40000: '80000',
      40001: '80002',
    });
  });
});
