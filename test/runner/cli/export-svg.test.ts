import assert from 'node:assert/strict';
import path from 'node:path';
import { SaxesParser } from 'saxes';
import { makeProject, runCli } from '../../support/cli.ts';
import { chainsOf } from '../../support/estates.ts';

const flows = `flows:
  take:
    trigger:
      http: { path: /in }
    steps:
      - log: "</text><script>&\\0"
      - publish: { queue: work }
  give: {}
`;

/** Reading it also shows that it is well-formed. */
function labelsIn(svg) {
  const labels = [];
  const parser = new SaxesParser();
  let tag;
  parser.on('opentag', ({ name }) => (tag = name));
  parser.on('closetag', () => (tag = undefined));
  parser.on('text', (text) => tag === 'text' && labels.push(text));
  parser.write(svg).close();
  return labels;
}

describe('millrace export svg', () => {
  let folder;
  before(() => (folder = makeProject({ 'millrace.yaml': 'name: shop\n', 'a.flow.yaml': flows })));
  const draw = (file, ...flags) => runCli(['export', 'svg', path.join(folder, file), ...flags]);

  it("draws a file's flows, with each label as text", async () => {
    const { code, stdout } = await draw('a.flow.yaml');
    assert.equal(code, 0);
    for (const label of ['take', 'give', '</text><script>&']) assert.ok(labelsIn(stdout).includes(label), label);
  });

  it('draws the project of a folder', async () => {
    assert.ok(labelsIn((await draw('.')).stdout).includes('Queue on broker'));
  });

  it('draws an Enactor diagram', async () => {
    const { stdout } = await runCli(['export', 'svg', path.join(makeProject({ 'e.xml': chainsOf(1) }), 'e.xml')]);
    for (const label of ['Till0', 'Sales', 'Http']) assert.ok(labelsIn(stdout).includes(label), label);
  });

  it('draws one flow, in dark colours', async () => {
    const { stdout } = await draw('.', '--flow', 'give', '--theme', 'dark');
    assert.deepEqual(labelsIn(stdout), ['give', 'When called', 'By another flow', 'Return']);
    assert.match(stdout, /fill="#1b1d21"/);
  });

  it('names a syntax error or an unknown flow, and draws nothing', async () => {
    const broken = await runCli(['export', 'svg', makeProject({ 'b.flow.yaml': 'flows: [\n' })]);
    assert.deepEqual([broken.code, broken.stdout], [1, '']);
    assert.match(broken.stderr, /b\.flow\.yaml:\d+:\d+: /);
    const unknown = await draw('.', '--flow', 'nope');
    assert.deepEqual([unknown.code, unknown.stderr.trim()], [2, 'There is no flow named nope.']);
  });
});
