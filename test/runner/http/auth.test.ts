import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { CompactSign, SignJWT, UnsecuredJWT } from 'jose';
import { systemClock } from '../../../runner/engine/clock.ts';
import { backEnd, closeAll, errorOf, serve } from '../../support/http.ts';

const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

const guarded = (auth, files) =>
  serve(
    `
auth:
  caller: { ${auth} }
connectors:
  api: { type: listener, auth: caller }
flows:
  who:
    trigger: { http: { path: / } }
    response: { body: "\${request.auth}" }
  health:
    trigger: { http: { path: /health, auth: none } }
`,
    files,
  );

describe('inbound auth', () => {
  afterEach(closeAll);

  it('takes the right credentials and no others', async () => {
    for (const [auth, given] of [
      ['type: basic, username: zoë, password: "s3:cret"', (secret) => ['/', { auth: `zoë:${secret}` }]],
      ['type: bearer, token: "s3:cret"', (secret) => ['/', bearer(secret)]],
      ['type: apiKey, key: "s3:cret"', (secret) => ['/', { headers: { 'x-api-key': secret } }]],
      ['type: apiKey, key: "s3:cret", query: k', (secret) => [`/?k=${secret}`]],
    ]) {
      const { send } = await guarded(auth);
      assert.equal((await send(...given('s3:cret'))).status, 200);
      for (const wrong of ['s3:cre', 's3:crets', '']) assert.equal((await send(...given(wrong))).status, 401);
      const bare = await send('/');
      assert.match(`${errorOf(bare)} ${bare.headers['www-authenticate']}`, /^401 UNAUTHORIZED .*(Basic|Bearer|ApiKey)/);
      assert.equal((await send('/health')).status, 204);
    }
  });

  it('does not start with a secret that anyone could give', async () => {
    const files = { '.env': 'EMPTY=' };
    await assert.rejects(guarded('type: bearer, token: "${env.EMPTY}"', files), /empty/);
    await assert.rejects(guarded('type: jwt, key: "${env.EMPTY}"', files), /empty/);
    await assert.rejects(guarded('type: jwt, key: missing.pem'), /key file cannot be read/);
    await assert.rejects(
      guarded(`type: jwt, key: ${publicKey.export({ type: 'spki', format: 'der' }).toString('base64')}`),
      /BEGIN/,
    );
  });

  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = publicKey.export({ type: 'spki', format: 'pem' });
  const claims = { sub: 'zoe', iss: 'us', aud: 'shop' };
  const signed = (more, alg = 'ES256', key = privateKey) =>
    new SignJWT({ ...claims, ...more }).setProtectedHeader({ alg }).sign(key);

  it("checks a JWT, and keeps its claims' digits", async () => {
    const { send } = await guarded('type: jwt, key: keys/a.pem, issuer: us, audience: shop', { 'keys/a.pem': pem });
    const payload = '{"sub":"zoe","iss":"us","aud":"shop","n":9007199254740993}';
    const token = await new CompactSign(Buffer.from(payload)).setProtectedHeader({ alg: 'ES256' }).sign(privateKey);
    assert.equal((await send('/', bearer(token))).text, `{"user":"zoe","claims":${payload}}`);
    for (const [bad, message] of [
      [await signed({ exp: 1 }), /expired/],
      [await signed({ aud: 'other' }), /`aud`/],
      [await signed({ iss: 'them' }), /`iss`/],
      [await signed({}, 'HS256', Buffer.from(pem.trim())), /not valid/],
      [new UnsecuredJWT(claims).encode(), /not valid/],
      ['a.b', /not valid/],
    ]) {
      const answer = await send('/', bearer(bad));
      assert.equal(answer.status, 401);
      assert.match(errorOf(answer), message);
    }
  });

  it('fetches a key set once, and does not blame the caller when it cannot', async () => {
    const issuer = await backEnd((_, response) =>
      issuer.calls.length === 1 ? void response.writeHead(500).end() : { keys: [publicKey.export({ format: 'jwk' })] },
    );
    const { send } = await guarded(`type: jwt, jwksUrl: "${issuer.url}"`);
    const statuses = [];
    for (let turn = 0; turn < 3; turn++) statuses.push((await send('/', bearer(await signed()))).status);
    assert.deepEqual([statuses, issuer.calls.length], [[503, 200, 200], 2]);
  });
});

describe('outbound auth', () => {
  afterEach(closeAll);
  const signingIn = (url, auth, options) =>
    serve(
      `
auth:
  us: { ${auth} }
connectors:
  bank: { type: http, url: "${url}", auth: us }
flows:
  relay:
    trigger: { http: { path: / } }
    steps: [{ http: { connector: bank, body: x } }]
    response: { error: { body: "\${error}" } }
`,
      {},
      options,
    );

  it('signs each call in, and masks what a service echoes', async () => {
    const bank = await backEnd(({ url, headers }, response) => {
      response.statusCode = 403;
      return headers.authorization ?? headers['x-key'] ?? url;
    });
    for (const [auth, seen] of [
      ['type: basic, username: zoë, password: s3cr&t', `Basic ${Buffer.from('zoë:s3cr&t').toString('base64')}`],
      ['type: bearer, token: s3cr&t', 'Bearer s3cr&t'],
      ['type: apiKey, key: s3cr&t, header: X-Key', 's3cr&t'],
      ['type: apiKey, key: s3cr&t, query: k', '/?k=s3cr%26t'],
    ]) {
      const { send, log } = await signingIn(bank.url, auth);
      await send('/');
      const { url, headers } = bank.calls.at(-1);
      assert.equal(headers.authorization ?? headers['x-key'] ?? url, seen);
      assert.match(log.join(), /answered 403: (Basic |Bearer |\/\?k=)?\*\*\*$/);
    }
  });

  const oauth2 = ({ url }, more = '') =>
    `type: oauth2, tokenUrl: "${url}/token", clientId: "a:b", clientSecret: s3cret, scope: pay read, ${more}`;
  async function tokenServer() {
    const server = await backEnd(() => ({ access_token: `token${server.calls.length}`, expires_in: 3600 }));
    return server;
  }

  it('shares one token fetch, and one refresh on a 401', async () => {
    let good = 'token1';
    const issuer = await tokenServer();
    const bank = await backEnd(({ headers }, response) => {
      response.statusCode = headers.authorization === `Bearer ${good}` ? 200 : 401;
      return headers.authorization;
    });
    const { send, log } = await signingIn(bank.url, oauth2(issuer));
    const burst = async () =>
      new Set((await Promise.all(Array.from({ length: 8 }, () => send('/')))).map((a) => a.status));
    assert.deepEqual([await burst(), issuer.calls.length], [new Set([204]), 1]);
    good = 'token2';
    assert.deepEqual([await burst(), issuer.calls.length], [new Set([204]), 2]);
    good = 'none';
    assert.deepEqual([(await send('/')).status, issuer.calls.length], [502, 3]);
    assert.match(log.join(), /answered 401: Bearer \*\*\*/);
    const [{ headers, text }] = issuer.calls;
    assert.deepEqual(
      [headers.authorization, text],
      [`Basic ${btoa('a%3Ab:s3cret')}`, 'grant_type=client_credentials&scope=pay+read'],
    );
  });

  it('renews a token before it expires', async () => {
    let now = 0;
    const issuer = await tokenServer();
    const bank = await backEnd();
    const clock = { ...systemClock, now: () => now };
    const { send } = await signingIn(bank.url, oauth2(issuer, 'credentialsIn: body'), { clock });
    for (now of [0, 3_500_000, 3_590_000]) await send('/');
    assert.deepEqual(
      bank.calls.map(({ headers }) => headers.authorization.slice(-1)),
      ['1', '1', '2'],
    );
    assert.match(issuer.calls[0].text, /client_id=a%3Ab&client_secret=s3cret$/);
  });

  it('says why there is no token, and that the call was not sent', async () => {
    const issuer = await backEnd((_, response) => ((response.statusCode = 400), { error: 'invalid_client' }));
    const bank = await backEnd();
    const error = JSON.parse((await (await signingIn(bank.url, oauth2(issuer))).send('/')).text);
    assert.match(error.detail, /token server answered 400 with invalid_client/);
    assert.deepEqual([error.sent, bank.calls.length], [false, 0]);
  });
});
