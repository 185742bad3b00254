import assert from 'node:assert/strict';
import { address, imported } from './project.ts';

const parameters = (values: Record<string, string>) =>
  Object.entries(values)
    .map(([name, value]) => `<parameter name="${name}">${value}</parameter>`)
    .join('');
const proxy = (transport: string, values: Record<string, string>, steps = '<log/>') =>
  `<proxy name="Intake" transports="${transport}"><target><inSequence>${steps}</inSequence></target>${parameters(values)}</proxy>`;

describe('imported Synapse transports', () => {
  it('read settings from the environment, a file and the vault', () => {
    const values = {
      'java.naming.factory.initial': 'org.apache.activemq.jndi.ActiveMQInitialContextFactory',
      'java.naming.provider.url': '$FILE:broker',
      'transport.jms.Destination': '$SYSTEM:INBOX',
      'transport.jms.UserName': '$FILE:user',
      'transport.jms.Password': "{wso2:vault-lookup('mq')}",
    };
    const { text, files, notImported } = imported(proxy('jms', values, `<call>${address('$FILE:stock')}</call>`), {
      'file.properties': 'broker=tcp://mq:61616\nuser=ann\nstock=http://stock/left',
    });
    assert.deepEqual(notImported, []);
    assert.match(text, /name: \$\{env.INBOX\}/);
    assert.match(text, /url: stomp:\/\/mq:61613\s+username: ann\s+password: \$\{env.MQ_SECRET\}/);
    assert.match(text, /url: http:\/\/stock\n/);
    assert.equal(files['.env'], 'MQ_SECRET=\n');
  });

  it('ask for axis2.xml when nothing names the broker', () => {
    assert.ok(imported(proxy('jms', {})).notes.some(({ text }) => text.includes('Import axis2.xml')));
  });

  it('poll a folder on SFTP', () => {
    const { text, files } = imported(
      proxy('vfs', {
        'transport.vfs.FileURI': 'vfs:sftp://ann:p%40ss@files:2222/drop/orders',
        'transport.PollInterval': '250ms',
      }),
    );
    assert.match(text, /url: sftp:\/\/files:2222\/~\/drop\s+hostKey: \$\{env.BROKER_HOST_KEY\}/);
    assert.match(text, /name: orders\s+poll: 250ms/);
    assert.match(files['.env']!, /p@ss/);
  });

  it('do not take away files that the original left in place', () => {
    const { text, notImported } = imported(
      proxy('vfs', { 'transport.vfs.FileURI': 'file:///data/in', 'transport.vfs.ActionAfterProcess': 'NONE' }),
    );
    assert.match(notImported[0]!.text, /files that stay in place/);
    assert.doesNotMatch(text, /trigger:/);
  });
});
