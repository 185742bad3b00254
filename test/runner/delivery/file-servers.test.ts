import assert from 'node:assert/strict';
import { closeAll } from '../../support/http.ts';
import { deliveryContract } from '../../support/messaging/contract.ts';
import { startFtp, startSftp } from '../../support/messaging/file-servers.ts';
import { folderContract } from '../../support/messaging/folder-contract.ts';
import { accepting, logged, serveOn } from '../../support/messaging/server-contract.ts';
import { collect, valueIn } from '../../support/messaging/transport.ts';
import { freePort } from '../../support/processes.ts';

/** Gives ways to try out other settings than the server's own. */
function fileServerContract(start) {
  let server;
  before(async () => (server = await start()));
  after(() => server?.stop());
  deliveryContract(() => server, { lacks: ['topics', 'replies'], messages: 40 });
  folderContract(() => server);

  const startWith = (changes) => serveOn({ ...server.settings, ...changes }, accepting('{ queue: signed }'));
  async function assertWorksWith(changes) {
    const { send, log } = await startWith(changes);
    assert.equal((await send('/in', { json: 1 })).status, 202, log.join('\n'));
    assert.deepEqual((await collect(server, 'signed', 1)).map(valueIn), [1]);
  }

  it('stops the start on a wrong password or a root that is missing', async () => {
    const refusal = /Connector broker cannot use S?FTP at 127\.0\.0\.1:\d+: it refused the user name(?!.*hunter2)/;
    await assert.rejects(startWith({ password: 'hunter2' }), refusal);
    await assert.rejects(
      startWith({ url: `${server.settings.url}/nowhere` }),
      /it has no folder .*my files é\/nowhere/,
    );
  });

  it('starts while the server is away, and says so', async () => {
    const url = Object.assign(new URL(server.settings.url), { port: await freePort() }).href;
    const { send, log } = await startWith({ url });
    assert.equal((await send('/in', { json: 1 })).status, 502);
    await logged(log, /^Connector broker is down, and keeps trying: S?FTP at .*ECONNREFUSED/);
  });

  afterEach(closeAll);
  return { server: () => server, startWith, assertWorksWith };
}

describe('delivery on SFTP', () => {
  const { server, startWith, assertWorksWith } = fileServerContract(startSftp);

  it('signs in with a key, to a root given from the top', async () => {
    const { privateKey, root, settings } = server();
    const url = Object.assign(new URL(settings.url), { pathname: root }).href;
    await assertWorksWith({ url, password: undefined, privateKey, passphrase: 'open sesame' });
    await assert.rejects(
      startWith({ privateKey, passphrase: 'wrong' }),
      /The `privateKey` of the connector `broker` cannot be used/,
    );
  });

  it("refuses a server with another key, and trusts any one of the server's own", async () => {
    const { message } = await startWith({ hostKey: `SHA256:${'A'.repeat(43)}` }).catch((error) => error);
    const [, second] = /no key that `hostKey` names\. It showed \S+ \(ssh-ed25519\) and (\S+) \(ecdsa/.exec(message);
    await assertWorksWith({ hostKey: second });
    await assertWorksWith({ hostKey: [`example.com ${server().secondHostKey}`] });
    await assert.rejects(startWith({ hostKey: 'any' }), /must be like SHA256/);
  });
});

describe('delivery on FTP', () => {
  const { server, startWith, assertWorksWith } = fileServerContract(startFtp);

  it('uses explicit and implicit TLS, and sends nothing to a server that it cannot verify', async () => {
    const { port, implicitPort, ca } = server();
    for (const origin of [`ftpes://localhost:${port}`, `ftps://localhost:${implicitPort}`]) {
      await assertWorksWith({ url: `${origin}/my files é`, tls: { ca } });
      await logged((await startWith({ url: origin })).log, /is down, and keeps trying: .*self-signed certificate/);
    }
    await logged(
      (await startWith({ url: `ftpes://127.0.0.1:${port}`, tls: { ca } })).log,
      /does not match certificate/,
    );
    await assert.rejects(startWith({ tls: { ca } }), /would not use its `tls`/);
  });
});
