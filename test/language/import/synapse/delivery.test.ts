import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { makeProject, runCli, startRunner } from '../../../support/cli.ts';
import { backEnd, closeAll } from '../../../support/http.ts';
import { until } from '../../../support/messaging/transport.ts';
import { address, definitions, imported } from './project.ts';

const axis2 = `<axisconfig name="AxisJava2.0"><transportReceiver name="jms" class="org.apache.axis2.transport.jms.JMSListener">
  <parameter name="myQueueConnectionFactory">
    <parameter name="java.naming.factory.initial">org.wso2.andes.jndi.PropertiesFileInitialContextFactory</parameter>
    <parameter name="java.naming.provider.url">conf/jndi.properties</parameter>
    <parameter name="transport.jms.ConnectionFactoryJNDIName">QueueConnectionFactory</parameter>
    <parameter name="transport.jms.SessionTransacted">true</parameter>
  </parameter></transportReceiver></axisconfig>`;
const settings = (delay: number) => ({
  'axis2.xml': axis2,
  'broker.xml':
    '<broker><transports><amqp><maximumRedeliveryAttempts>2</maximumRedeliveryAttempts></amqp></transports></broker>',
  'jndi.properties': `connectionfactory.QueueConnectionFactory = amqp://admin:s3same@clientID/carbon?redeliverydelay='${delay}'&brokerlist='tcp://localhost:5673'`,
});
const said = (what: string) => `<log level="custom"><property name="Transaction Action" value="${what}"/></log>`;
const rollback = `<property name="SET_ROLLBACK_ONLY" scope="axis2" value="true"/>${said('Rollbacked')}`;
const consumer = (url: string, fault: string, first = '') => `<proxy name="Payments" transports="jms"><target>
  <inSequence>${first}<call blocking="true"><endpoint><http method="POST" uri-template="${url}/echo"/></endpoint></call>
    <log level="custom"><property name="Transaction Action" value="Committed"/><property expression="$body" name="response"/></log></inSequence>
  <faultSequence>${fault}</faultSequence></target>
  <parameter name="transport.jms.ContentType"><rules xmlns=""><jmsProperty>contentType</jmsProperty><default>application/soap+xml</default></rules></parameter>
  <description/></proxy>`;

/** It refuses what says `bad`. */
const bank = () =>
  backEnd(
    ({ text }, response) =>
      void response.writeHead(text.includes('bad') ? 500 : 200, { 'content-type': 'text/xml' }).end(text),
  );

describe('an imported Synapse consumer', () => {
  let runner;
  afterEach(() => Promise.all([runner?.stop(), closeAll()]));

  async function started(xml: string) {
    const given = makeProject({ 'synapse.xml': definitions(xml), ...settings(20), 'pom.xml': '<project/>' });
    const project = path.join(given, 'out');
    const { code, stdout, stderr } = await runCli(['import', given, '--out', project]);
    assert.equal(code, 0, stderr);
    runner = await startRunner(project);
    async function queue(...args: string[]) {
      const ended = await runCli(['queue', ...args, '--project', project, '--json']);
      assert.equal(ended.code, 0, ended.stderr);
      return JSON.parse(ended.stdout);
    }
    /** The queues that hold messages, once they are as expected. */
    async function settled(expected: Record<string, number>) {
      const depths = async () =>
        Object.fromEntries(
          (await queue('list')).filter(({ depth }) => depth > 0).map(({ name, depth }) => [name, depth]),
        );
      let found;
      await until(
        async () => isDeepStrictEqual((found = await depths()), expected),
        () => JSON.stringify(found),
      );
    }
    return { project, summary: stdout, queue, settled };
  }

  it('commits on success, and rolls back, redelivers and dead-letters on failure', async () => {
    const service = await bank();
    const { project, summary, queue, settled } = await started(consumer(service.url, rollback));
    assert.match(summary, /^Imported 1 flow/);
    assert.match(readFileSync(path.join(project, '.env'), 'utf8'), /s3same/);
    assert.doesNotMatch(readFileSync(path.join(project, 'millrace.yaml'), 'utf8'), /s3same/);

    for (const body of ['<pay>10.50</pay>', '<pay>bad</pay>', '<pay>']) await queue('send', 'Payments', body);
    await runner.waitForLine(/Committed, response = <pay>10\.50<\/pay>/);
    await runner.waitForLine(/Rollbacked/);
    await settled({ 'Payments.dlq': 2 });
    assert.deepEqual(
      service.calls.map(({ text }) => text),
      ['<pay>10.50</pay>', ...Array(3).fill('<pay>bad</pay>')],
    );
    assert.equal(service.calls[0].headers['content-type'].split(';')[0], 'application/soap+xml');
    const letters = await queue('peek', 'Payments.dlq');
    assert.deepEqual(letters.map(({ body, headers }) => `${body} ${headers['millrace-attempts']}`).sort(), [
      '<pay> 1',
      '<pay>bad</pay> 3',
    ]);
  });

  it('consumes a message that its fault sequence stores, and keeps what it had sent', async () => {
    const service = await bank();
    const { queue, settled } =
      await started(`${consumer(service.url, '<store messageStore="Failed"/>', '<store messageStore="Seen"/>')}
      <messageStore name="Failed"/><messageStore name="Seen"/>`);
    for (const body of ['<pay>bad</pay>', '<pay>']) await queue('send', 'Payments', body, '--connector', 'broker');
    await settled({ Failed: 2, Seen: 1 });
    assert.deepEqual(
      (await queue('peek', 'Failed', '--connector', 'local')).map(({ body }) => body),
      ['<pay>bad</pay>', '<pay>'],
    );
    assert.equal(service.calls.length, 1);
  });

  it('forwards from a store as often in all as max.delivery.attempts says', async () => {
    const service = await bank();
    const { settled } = await started(`<proxy name="In"><target><inSequence>
      <property name="uri.var.shop" expression="$trp:Shop"/><property name="target.endpoint" value="Bank"/><store messageStore="Out"/></inSequence></target></proxy>
      <endpoint name="Bank"><http uri-template="${service.url}/{uri.var.shop}"/></endpoint><messageStore name="Out"/>
      <messageProcessor name="Forward" messageStore="Out" class="org.apache.synapse.message.processor.impl.forwarder.ScheduledMessageForwardingProcessor">
        <parameter name="max.delivery.attempts">2</parameter><parameter name="client.retry.interval">10</parameter></messageProcessor>`);
    for (const body of ['<a>bad</a>', '<a/>']) {
      const answer = await fetch(`${runner.url}/services/In`, {
        method: 'POST',
        body,
        headers: { 'content-type': 'text/xml', shop: '007' },
      });
      assert.equal(answer.status, 202);
    }
    await settled({ 'Out.dlq': 1 });
    assert.deepEqual(
      service.calls.map(({ url, text }) => url + text),
      ['/007<a>bad</a>', '/007<a>bad</a>', '/007<a/>'],
    );
  });

  it('does not consume a message whose acknowledgement is refused', () => {
    const refusal = '<property name="ACKNOWLEDGE" value="false" scope="axis2"/>';
    assert.match(imported(consumer('http://bank.example', refusal)).text, /== 'false'[^]*when: rollback\s+stop:/);
  });

  it('takes its delay from jndi.properties, and says where it now keeps what the original dropped', () => {
    assert.match(
      imported(consumer('http://bank.example', rollback), settings(15000)).text,
      /redelivery: \{ count: 2, delay: 15s \}/,
    );
    const { text } = imported(
      `<proxy name="P" transports="jms"><target>${address('http://bank.example')}</target></proxy><sequence name="fault"><log/><drop/></sequence>`,
    );
    assert.match(text, /so the original dropped it/);
    assert.doesNotMatch(text, /stop: success/);
  });
});

describe('millrace import', () => {
  const openApi =
    'openapi: 3.0.0\ninfo: { title: A, version: "1" }\npaths:\n  /a:\n    get: { responses: { "204": { description: Done } } }\n';
  const folder = makeProject({
    'a.yaml': openApi,
    'pom.xml': '<project/>',
    'notes.txt': 'Hello',
    'cut.xml': '<proxy>\n<target>',
  });
  const run = (file: string) => runCli(['import', path.join(folder, file), '--out', path.join(folder, 'out')]);

  it('picks the importer by content, and never overwrites', async () => {
    assert.match((await run('a.yaml')).stdout, /^Imported 1 flow/);
    const again = await run('a.yaml');
    assert.equal(again.code, 1);
    assert.match(again.stderr, /already has millrace\.yaml.*Nothing was written/);
  });

  it('names a file of another kind', async () => {
    assert.match((await run('pom.xml')).stderr, /pom\.xml is XML of another kind: its root is <project>/);
    assert.match((await run('notes.txt')).stderr, /notes\.txt is a file of another kind/);
    assert.match((await run('cut.xml')).stderr, /cut\.xml:\d is not well-formed XML/);
  });
});
