import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { load as parse } from 'js-yaml';
import { importMule } from '../../../../language/import/mule/import.ts';
import { ImportError } from '../../../../language/import/result.ts';
import { makeProject, runCli, writeFiles } from '../../../support/cli.ts';
import { closeAll, serve } from '../../../support/http.ts';

const fixture = (name) => readFileSync(path.join(import.meta.dirname, name), 'utf8');
const modules = ['db', 'http', 'jms', 'sfdc', 'vm'].map(
  (name) => `xmlns:${name}="http://www.mulesoft.org/schema/mule/${name}"`,
);
const mule = (content) =>
  `<mule xmlns="http://www.mulesoft.org/schema/mule/core" ${modules.join(' ')}>\n${content}</mule>`;
const imported = (files) =>
  importMule(
    Object.entries(files).map(([name, text]) => ({ name, text })),
    'app',
  );
const inFlow = (steps) => mule(`<flow name="main"><vm:inbound-endpoint path="in"/>\n${steps}</flow>`);
const mainOf = (result) => parse(result.files.get('app.flow.yaml')).flows.main;

async function problemsIn(folder) {
  const findings = JSON.parse((await runCli(['check', folder, '--format', 'json'])).stdout);
  return findings.filter(({ severity }) => severity === 'error' || severity === 'warning').map(({ code }) => code);
}

describe('importing Mule', () => {
  afterEach(closeAll);

  for (const [name, problems] of Object.entries({ contacts: ['async-publish'], failures: [], shop: [] })) {
    it(`gives flows that behave as ${name}.xml does`, async () => {
      const source = makeProject({ [`${name}.xml`]: fixture(`${name}.xml`), 'app.properties': 'backends.port = 9\n' });
      const folder = path.join(makeProject(), 'out');
      const summary = await runCli(['import', 'mule', source, '--out', folder]);
      assert.equal(summary.code, 0, summary.stderr);
      assert.deepEqual(await problemsIn(folder), problems);
      writeFiles(folder, { 'app.flowtest.yaml': fixture(`${name}.tests.yaml`) });
      const { stdout } = await runCli(['test', folder]);
      const count = Object.keys(parse(fixture(`${name}.tests.yaml`)).tests).length;
      assert.match(stdout, new RegExp(`\\b${count} passed, 0 failed`));
    });
  }

  it('keeps code, with its place, as steps that `check` reports', async () => {
    const result = imported({
      'app.xml': mule(`<flow name="main"><vm:inbound-endpoint path="in"/>
        <component class="com.shop.Pricer"/>
        <choice><when expression="#[com.shop.Rules.allow(payload)]"><logger message="#[payload]"/></when></choice>
        <flow-ref name="main"/>
        <flow-ref name="elsewhere"/>
      </flow>
      <flow name="other"><sfdc:subscribe-topic topic="/Leads" password="s3cret"/></flow>`),
    });
    assert.deepEqual(
      result.notImported.map(({ place }) => place),
      ['app.xml:3', 'app.xml:4', 'app.xml:5', 'app.xml:6', 'app.xml:8'],
    );
    assert.equal(mainOf(result).steps[0].notImported, '<component class="com.shop.Pricer"/>');
    assert.deepEqual(mainOf(result).steps[1].steps[1], { log: '${payload}' });
    assert.doesNotMatch(result.files.get('app.flow.yaml'), /s3cret/);
    const problems = await problemsIn(makeProject(Object.fromEntries(result.files)));
    assert.deepEqual(problems, Array(5).fill('not-imported'));
  });

  it('moves passwords to .env, and the real servers to an environment', () => {
    const { files } = imported({ 'shop.xml': fixture('shop.xml') });
    assert.deepEqual(
      [...files].filter(([, text]) => text.includes('s3cret')).map(([name]) => name),
      ['.env'],
    );
    assert.deepEqual(parse(files.get('millrace.yaml')).environments.original.connectors, {
      db: { type: 'mysql', url: 'mysql://localhost:3306/shop', username: 'shop', password: '${env.DB_PASSWORD}' },
      broker: { type: 'rabbitmq', url: 'amqp://localhost', username: 'shop', password: '${env.BROKER_PASSWORD}' },
    });
  });

  it('counts repeats and weekdays as Quartz does, and gives each method a flow', () => {
    const { flows } = parse(imported({ 'shop.xml': fixture('shop.xml') }).files.get('shop.flow.yaml'));
    assert.deepEqual(flows.nightly.trigger.schedule, { cron: '0 0 2 ? * 1-5' });
    assert.deepEqual(flows.thrice.trigger.schedule, { every: '1m', repeat: 3 });
    assert.deepEqual(flows.greetPost.trigger.http, { method: 'POST', path: '/shop/greet/{name}' });
  });

  it('says where the original would have dropped a message', () => {
    const { files, notes } = imported({ 'app.xml': inFlow('<logger/>') });
    assert.match(files.get('app.flow.yaml'), /# The original has no transaction here, so it drops a message/);
    assert.deepEqual(
      notes.map(({ place }) => place),
      ['app.xml:2'],
    );
  });

  it('does not paste values into SQL', () => {
    const select = (query) =>
      mainOf(imported({ 'app.xml': inFlow(`<db:select><db:dynamic-query>${query}</db:dynamic-query></db:select>`) }))
        .steps[0];
    assert.equal(
      select("select * from #[payload.table] where name like '%#[payload['name']]%'").sql,
      "select * from ${identifier(request.body.table)} where name like ${concat('%', request.body.name, '%')}",
    );
    assert.match(select('select * from t where #[payload]').description, /SQL that an expression builds/);
  });

  it('calls a stored procedure with bound values, unless it has an out parameter', () => {
    const calling = (more) =>
      mainOf(
        imported({
          'app.xml': inFlow(`<db:stored-procedure><db:parameterized-query>{ call settle(:day) }</db:parameterized-query>
            <db:in-param name="day" value="#[payload.day]"/>${more}</db:stored-procedure>`),
        }),
      ).steps[0];
    assert.equal(calling('').sql, 'call settle(${request.body.day})');
    assert.match(calling('<db:out-param name="total"/>').description, /an out parameter/);
  });

  it('removes the properties that a wildcard matches', () => {
    const set = (name) => `<set-property propertyName="${name}" value="1"/>`;
    const steps = `${set('X-One')}${set('Kept')}<remove-property propertyName="x-*"/><vm:outbound-endpoint path="out"/>`;
    assert.deepEqual(mainOf(imported({ 'app.xml': inFlow(steps) })).steps[0].publish.headers, { Kept: '1' });
  });

  for (const [what, update] of [
    ['a selector', 'selector="MAX" selector-expression="#[payload.id]"'],
    ['an expression', 'update-expression="#[flowVars.latest]"'],
  ]) {
    it(`polls on from a watermark that ${what} moves, and only after a run that ends well`, async () => {
      const { files, notImported } = imported({
        'app.xml': mule(`<http:request-config name="shop" host="shop.example.com" port="80"/>
          <flow name="main"><poll><watermark variable="since" default-expression="#[5]" ${update}/>
            <http:request config-ref="shop" path="/orders/#[flowVars.since]"/></poll>
            <set-variable variableName="latest" value="#[payload[0].id]"/><http:request config-ref="shop" path="/seen"/></flow>`),
      });
      assert.deepEqual(notImported, []);
      const tests = `tests:
        goes on:
          flow: main
          requests: [{}, {}, {}, {}]
          mocks:
            answer: [{ body: [{ id: 10 }, { id: 9 }] }, { body: [] }, { body: [{ id: 11 }] }]
            answer2: [{ status: 200 }, { status: 200 }, { status: 500 }]
          expect:
            error: DOWNSTREAM_ERROR
            sent: { answer: [path: /orders/5, path: /orders/10, path: /orders/10, path: /orders/10] }`;
      const project = makeProject({ ...Object.fromEntries(files), 'app.flowtest.yaml': tests });
      assert.deepEqual(await problemsIn(project), []);
      assert.match((await runCli(['test', project])).stdout, /\b1 passed, 0 failed/);
    });
  }

  it('routes by XPath, and takes the first of several elements', async () => {
    const { files } = imported({
      'app.xml': mule(`<http:listener-config name="in" port="8081"/>
        <flow name="main"><http:listener config-ref="in" path="/do"/><choice>
          <when evaluator="xpath" expression="/cart/line/kind = 'cold'">
            <set-payload value="#[xpath3('//line/kind')] #[xpath3('/cart/line[2]/@sku')]"/></when>
          <otherwise><set-payload value="none"/></otherwise></choice></flow>`),
    });
    const { send } = await serve('flows: {}', Object.fromEntries(files));
    const answerFor = async (kind) => {
      const body = `<cart><line><kind lot="1">dry</kind></line><line sku="b"><kind>${kind}</kind></line></cart>`;
      return (await send('/do', { body, type: 'application/xml' })).text;
    };
    assert.deepEqual([await answerFor('cold'), await answerFor('warm')], ['dry b', 'none']);
  });

  it('passes an XML answer from a queue on as XML', async () => {
    const { files } = imported({
      'app.xml': mule(`<http:listener-config name="in" port="8081"/>
        <flow name="main"><http:listener config-ref="in" path="/do"/>
          <jms:outbound-endpoint queue="asks" exchange-pattern="request-response"/></flow>`),
    });
    const service = `flows:
      service:
        trigger: { queue: { name: asks } }
        response: { contentType: text/xml, body: <left>3</left> }`;
    const { send } = await serve(service, Object.fromEntries(files));
    assert.match((await send('/do', { body: '{}' })).text, /<left>3<\/left>$/);
  });

  it('says that an answer on a fixed queue is not heard', () => {
    const { files } = imported({
      'app.xml': inFlow(
        '<request-reply><jms:outbound-endpoint queue="asks"/><jms:inbound-endpoint queue="answers"/></request-reply>',
      ),
    });
    assert.match(files.get('app.flow.yaml'), /# The answer is awaited .* not on answers/);
  });

  it('reads other prefixes and line ends alike', () => {
    const text = fixture('failures.xml');
    const other = text.replaceAll('jms:', 'q:').replace('xmlns:jms', 'xmlns:q').replaceAll('\n', '\r\n');
    assert.deepEqual(imported({ 'app.xml': other }), imported({ 'app.xml': text }));
  });

  for (const [what, text, message] of [
    ['Mule 4', inFlow('<error-handler/>'), /app\.xml is a Mule 4 configuration/],
    ['Mule 4 by its expressions', inFlow('<logger message="#[vars.id]"/>'), /Mule 4/],
    ['Synapse', '<proxy xmlns="http://ws.apache.org/ns/synapse"/>', /millrace import synapse/],
    ['other XML', '<project/>', /not a Mule 3 configuration: its root is <project>/],
    ['broken XML', mule('<flow>'), /app\.xml:2 is not well-formed/],
    ['a file with no flow', mule(''), /no flow in app\.xml/],
  ]) {
    it(`refuses ${what}`, () => {
      assert.throws(
        () => imported({ 'app.xml': text }),
        (error) => error instanceof ImportError && message.test(error.message),
      );
    });
  }
});
