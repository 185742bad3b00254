import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { makeProject, runCli } from '../../support/cli.ts';

const mule = (content: string) =>
  `<mule xmlns:context="http://www.springframework.org/schema/context">${content}</mule>`;
const flow = (name: string, message: string) => `<flow name="${name}"><logger message="${message}"/></flow>`;

async function imported(source: string): Promise<Record<string, string>> {
  const out = path.join(makeProject(), 'out');
  const { code, stderr } = await runCli(['import', source, '--out', out]);
  assert.equal(code, 0, stderr);
  return Object.fromEntries(readdirSync(out).map((name) => [name, readFileSync(path.join(out, name), 'utf8')]));
}

describe('importing a folder', () => {
  it('leaves out tests and builds, and prefers the properties that the application names', async () => {
    const files = await imported(
      makeProject({
        'pom.xml': '<project/>',
        'src/main/app/shop.xml': mule(
          `<context:property-placeholder location="classpath:base.properties, conf/live.properties"/>${flow('shop', '${town}')}`,
        ),
        'src/main/resources/alpha.properties': 'town=Ayr',
        'src/main/resources/base.properties': 'town=Bath',
        'src/main/resources/conf/live.properties': 'town=Leeds',
        'src/test/munit/mocks.xml': mule(flow('mock', 'mocked')),
        'src/test/resources/torn.xml': '<order>',
        'target/classes/stale.xml': mule(flow('stale', 'old')),
      }),
    );
    assert.deepEqual(
      Object.keys(files).filter((name) => name.endsWith('.flow.yaml')),
      ['shop.flow.yaml'],
    );
    assert.match(files['millrace.yaml']!, /town: Leeds/);
  });

  for (const [declared, mark, encoding] of [
    ['ISO-8859-1', '', 'latin1'],
    ['UTF-16', '\uFEFF', 'utf16le'],
    ['UTF-8', '\uFEFF', 'utf8'],
  ]) {
    it(`reads XML that declares ${declared}`, async () => {
      const source = makeProject({ 'shop.properties': 'password=sésame' });
      const xml = `${mark}<?xml version="1.0" encoding="${declared}"?>${mule(flow('shop', 'Grüße ${password}'))}`;
      writeFileSync(path.join(source, 'shop.xml'), xml, encoding);
      const files = await imported(source);
      assert.match(files['shop.flow.yaml']!, /Grüße/);
      assert.match(files['.env']!, /sésame/);
    });
  }

  it('names a file that is not UTF-8, and garbles no password', async () => {
    const source = makeProject({ 'shop.xml': mule(flow('shop', '${password}')) });
    writeFileSync(path.join(source, 'shop.properties'), 'password=sésame', 'latin1');
    const { code, stderr } = await runCli(['import', source, '--out', path.join(source, 'out')]);
    assert.equal(code, 1);
    assert.match(stderr, /shop\.properties cannot be read as UTF-8\. Save it as UTF-8\. Nothing was written\./);
  });
});
