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

  it('reads Latin-1 in properties, and in XML that declares it', async () => {
    const source = makeProject();
    const xml = `<?xml version="1.0" encoding="ISO-8859-1"?>${mule(flow('shop', 'Grüße ${password}'))}`;
    writeFileSync(path.join(source, 'shop.xml'), xml, 'latin1');
    writeFileSync(path.join(source, 'shop.properties'), 'password=sésame', 'latin1');
    const files = await imported(source);
    assert.match(files['shop.flow.yaml']!, /Grüße/);
    assert.match(files['.env']!, /sésame/);
  });
});
