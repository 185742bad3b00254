import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { templates } from '../../../runner/cli/init-templates.ts';
import { loadProject, loadProjects } from '../../../runner/host/load-project.ts';
import { judge } from '../../../runner/host/verdict.ts';
import { root } from '../../../scripts/paths.ts';
import { makeProject, runCli, startCli, whenReady } from '../../support/cli.ts';
import { post } from '../../support/messaging/project.ts';
import { until } from '../../support/messaging/transport.ts';
import { freePort } from '../../support/processes.ts';

const read = (...parts) => readFileSync(path.join(...parts), 'utf8');

async function waitForMessage(folder, queue) {
  const peek = async () => JSON.parse((await runCli(['queue', 'peek', queue, '--json'], { cwd: folder })).stdout)[0];
  return JSON.parse((await until(peek, () => `a message on ${queue}`)).body);
}

/** What each template's README tells the user to try. */
const trials = {
  async starter(runner) {
    assert.equal((await post(runner, '/orders', { id: 'A-1001', amount: 25 })).status, 202);
    await runner.waitForLine(/Recorded A-1001/);
  },
  async api(runner, folder) {
    const order = /--json '(.*)'/.exec(read(folder, 'README.md'))[1];
    assert.match(await (await post(runner, '/checkouts', order)).text(), /"total":18.25,"receipt":"/);
    assert.equal((await post(runner, '/checkouts', order.replace('TEA', 'URN'))).status, 402);
  },
  async queue(runner, folder) {
    const send = (body) =>
      fetch(`${runner.url}/contacts`, { method: 'POST', headers: { 'content-type': 'application/soap+xml' }, body });
    assert.match(await (await send(read(folder, 'contact.xml'))).text(), /<accepted reference="/);
    await send(read(folder, 'contact.xml').replace('@', ' at '));
    assert.match((await waitForMessage(folder, 'contacts.completed')).customerNumber, /^C-/);
    assert.equal((await waitForMessage(folder, 'contacts.submitted.dlq')).email, 'buying at example.com');
  },
  async files(runner, folder) {
    cpSync(path.join(folder, 'sample.csv'), path.join(folder, 'exchange/prices/sample.csv'));
    await until(
      () => existsSync(path.join(folder, 'exchange/imported/sample.csv')),
      () => runner.stdout,
    );
    assert.match(read(folder, 'exchange/rejects/sample.csv'), /^4,URN,/m);
    assert.match(await (await fetch(`${runner.url}/prices`)).text(), /"sku":"TEA","price":"3.10"/);
  },
  async enactor(runner) {
    await post(runner, '/till/sales', { receipt: 'R1', total: 10.5 });
    await until(
      async () => (await (await fetch(`${runner.url}/estate/sales`)).text()).includes('R1'),
      () => runner.stdout,
    );
  },
};

describe('millrace init', () => {
  for (const template of Object.keys(templates)) {
    it(`writes a project from "${template}" that passes its tests and runs by itself`, async () => {
      const folder = path.join(makeProject(), 'My Flows (é) #2');
      assert.equal((await runCli(['init', folder, '--template', template])).code, 0);
      assert.equal(loadProject(folder).settings.name, 'My Flows é 2');
      assert.deepEqual(judge(loadProject(folder)).diagnostics, []);
      assert.match((await runCli(['test', folder])).stdout, /^[1-9]\d* passed, 0 failed/m);

      const [port, standIns] = [await freePort(), await freePort()];
      for (const name of readdirSync(folder))
        writeFileSync(path.join(folder, name), read(folder, name).replaceAll('9001', String(standIns)));
      const runner = await whenReady(startCli(['run', folder, '--port', String(port)]));
      await trials[template](Object.assign(runner, { url: `http://127.0.0.1:${port}` }), folder);
      await runner.kill();
    });
  }

  it('writes nothing where a file is in the way', async () => {
    const cwd = makeProject({ 'orders.flow.yaml': 'mine' });
    const { code, stderr } = await runCli(['init'], { cwd });
    assert.deepEqual([code, readdirSync(cwd), read(cwd, 'orders.flow.yaml')], [1, ['orders.flow.yaml'], 'mine']);
    assert.match(stderr, /already has orders\.flow\.yaml/);
  });

  it("keeps a repository's own README and .gitignore", async () => {
    const cwd = makeProject({ 'README.md': 'mine', '.gitignore': 'mine' });
    const { files } = JSON.parse((await runCli(['init', '--json'], { cwd })).stdout);
    assert.deepEqual(files, ['millrace.yaml', 'orders.flow.yaml', 'orders.flowtest.yaml']);
    assert.deepEqual([read(cwd, 'README.md'), read(cwd, '.gitignore')], ['mine', 'mine']);
  });

  it('has only examples with tests, a README and no warning to offer', () => {
    for (const project of loadProjects(path.join(root, 'examples'))) {
      assert.deepEqual(judge(project).diagnostics, []);
      assert.ok(project.tests.length > 0 && read(project.folder, 'README.md'), project.folder);
    }
  });
});
