import assert from 'node:assert/strict';
import { importMule } from '../../../language/import/mule/import.ts';
import { backEnd, closeAll, serve } from '../../support/http.ts';
import { address, api, imported, running } from './synapse/project.ts';

const holders = (files: ReadonlyMap<string, string>) =>
  [...files].filter(([, text]) => text.includes('s3cret')).map(([name]) => name);

describe('secrets in an import', () => {
  afterEach(closeAll);

  it('leave Synapse expressions and arguments for .env, and are still sent', async () => {
    const bank = await backEnd(() => ({}));
    const xml = api(`
      <property name="Authorization" scope="transport" expression="fn:concat('Basic ', base64Encode('ann:s3cret'))"/>
      <payloadFactory media-type="json"><format>{"password": "$1", "token": "$2"}</format>
        <args><arg value="s3cret too"/><arg expression="$trp:X-Session"/></args></payloadFactory>
      <call>${address(`${bank.url}/in?apikey=s3cret%2B1`)}</call><respond/>`);
    assert.doesNotMatch(imported(xml).text, /s3cret/);
    await (await running(xml)).send('/shop/do', { body: '{}', headers: { 'X-Session': 'mine' } });
    const [{ headers, text, url }] = bank.calls;
    assert.equal(headers.authorization, `Basic ${btoa('ann:s3cret')}`);
    assert.deepEqual(JSON.parse(text), { password: 's3cret too', token: 'mine' });
    assert.match(url, /\?apikey=s3cret%2B1$/);
  });

  it('leave the JSON in a script', () => {
    assert.doesNotMatch(imported(api('<script language="js">send({"token": "s3cret"})</script>')).text, /s3cret/);
  });

  it("leave Mule payloads, queries, headers and a broker's URL", async () => {
    const bank = await backEnd(() => ({}));
    const text = `<mule xmlns:http="http://www.mulesoft.org/schema/mule/http" xmlns:jms="http://www.mulesoft.org/schema/mule/jms">
      <jms:activemq-connector name="mq" brokerURL="tcp://mq:61616?jms.userName=ann&amp;jms.password=s3cret"/>
      <http:listener-config name="in" port="8081"/>
      <http:request-config name="bank" host="127.0.0.1" port="${new URL(bank.url).port}"/>
      <flow name="main"><http:listener config-ref="in" path="/do"/>
        <set-payload value="user=ann&amp;client_secret=s3cret1"/>
        <http:request config-ref="bank" method="POST" path="/in?apikey=s3cret2"><http:request-builder>
          <http:header headerName="Authorization" value="#['Bearer ' + 's3cret3']"/></http:request-builder></http:request>
        <jms:outbound-endpoint queue="out"/></flow></mule>`;
    const { files } = importMule([{ name: 'app.xml', text }], 'app');
    assert.deepEqual(holders(files), ['.env']);
    assert.match(files.get('millrace.yaml')!, /username: ann\s+password: \$\{env.BROKER_PASSWORD\}/);
    await (await serve('flows: {}', Object.fromEntries(files))).send('/do', { body: '{}' });
    const [call] = bank.calls;
    assert.deepEqual(
      [call.text, call.url, call.headers.authorization],
      ['user=ann&client_secret=s3cret1', '/in?apikey=s3cret2', 'Bearer s3cret3'],
    );
  });
});
