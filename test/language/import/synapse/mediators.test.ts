import assert from 'node:assert/strict';
import { backEnd, closeAll } from '../../../support/http.ts';
import { freePort } from '../../../support/processes.ts';
import { address, api, imported, running } from './project.ts';

const soap = (body: string) =>
  `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>${body}</s:Body></s:Envelope>`;
const json = (format: string, ...args: string[]) =>
  `<payloadFactory media-type="json"><format>${format}</format><args>${args.map((each) => `<arg expression="${each}"/>`).join('')}</args></payloadFactory>`;
const enrich = (source: string, target: string) => `<enrich>${source}<target ${target}/></enrich>`;
const echo = () =>
  backEnd(
    ({ text, headers }, response) =>
      void response.setHeader('content-type', headers['content-type'] ?? 'text/plain').end(text),
  );

describe('imported Synapse mediators', () => {
  afterEach(closeAll);

  it('pass a SOAP call through a proxy byte for byte, with its action and status', async () => {
    const bank = await backEnd(
      ({ text }, response) => void response.writeHead(500, { 'content-type': 'text/xml' }).end(text),
    );
    const { send } =
      await running(`<proxy name="Bank"><target endpoint="Core"><outSequence><send/></outSequence></target></proxy>
      <endpoint name="Core"><address uri="${bank.url}/core"/></endpoint>`);
    const body = soap('<m:pay xmlns:m="urn:m">10.50</m:pay>');
    const answer = await send('/services/Bank', { body, type: 'text/xml', headers: { SOAPAction: 'urn:pay' } });
    assert.deepEqual([answer.status, answer.text], [500, body]);
    assert.deepEqual(
      [bank.calls[0].url, bank.calls[0].headers.soapaction, bank.calls[0].text],
      ['/core', 'urn:pay', body],
    );
  });

  it('send on what the user writes in the place of a transformation', () => {
    const { text } = imported(api(`<xslt key="toInvoice"/><call>${address('http://billing/in')}</call><respond/>`));
    assert.match(text, /# Later steps read the result of this from the variable `payload`/);
    assert.match(text, /body: \$\{payload\}/);
  });

  it('serve an API with its URL parts, and add the rest of the path to an address', async () => {
    const stock = await backEnd(() => ({ left: 3 }));
    const { send } = await running(`<api name="Stock" context="/stock" version="v1" version-type="url">
      <resource methods="GET" uri-template="/items/{sku}.json?shop={shop}"><inSequence>
        <call><endpoint><http method="get" uri-template="${stock.url}/s/{uri.var.shop}/{uri.var.sku}"/></endpoint></call>
        ${json('{"sku": "$1", "left": $2}', '$ctx:uri.var.sku', 'json-eval($.left)')}<respond/></inSequence></resource>
      <resource methods="GET DELETE" url-mapping="/old/*"><inSequence><send>${address(`${stock.url}/base/?v=2`)}</send></inSequence></resource></api>`);
    assert.equal((await send('/stock/v1/items/a%22b.json?shop=007')).text, '{"sku":"a\\"b","left":3}');
    assert.equal((await send('/stock/v1/old/a/b?q=x%26y', { method: 'DELETE' })).text, '{"left":3}');
    await send('/stock/v1/old');
    assert.deepEqual(
      stock.calls.map(({ method, url }) => `${method} ${url}`),
      ['GET /s/007/a%22b', 'DELETE /base/old/a/b?v=2&q=x%26y', 'GET /base/old?v=2'],
    );
  });

  it('route by switch and filter, and run the out sequence on the answer', async () => {
    const service = await backEnd(({ url }) => ({ url }));
    const { send } = await running(`<sequence name="main"><in>
      <switch source="//m:order/m:kind" xmlns:m="urn:m">
        <case regex="A|B"><send>${address(`${service.url}/ab`)}</send></case>
        <case regex="C"><filter xpath="sum(//m:line[@taxed='yes']) > 0.25 and not(//m:hold)"><then><send>${address(`${service.url}/c`)}</send><drop/></then><else/></filter></case>
        <default><makefault version="soap11"><code value="s:Client"/><reason expression="concat('No ', //m:kind)"/></makefault><respond/></default>
      </switch></in>
      <out><property name="X-Via" value="bus" scope="transport"/><send/></out></sequence>`);
    const order = (kind: string, more = '') =>
      send('/', { body: soap(`<order xmlns="urn:m"><kind>${kind}</kind>${more}</order>`), type: 'text/xml' });
    const lines = '<line taxed="yes">0.1</line><line taxed="yes">0.2</line><line taxed="no">9</line>';
    const first = await order('B');
    assert.deepEqual([first.text, first.headers['x-via']], ['{"url":"/ab"}', 'bus']);
    assert.equal((await order('C', lines)).text, '{"url":"/c"}');
    const held = await order('C', `${lines}<hold/>`);
    assert.deepEqual([held.status, held.text], [202, '']);
    const refused = await order('AB&lt;');
    assert.equal(refused.status, 500);
    assert.match(refused.text, /<faultstring>No AB&lt;<\/faultstring>/);
  });

  it('build XML with escaped arguments, in the format of the endpoint', async () => {
    const service = await echo();
    const { send } = await running(
      api(`<payloadFactory xmlns:m="urn:m"><format><m:pay ref="r-$1"><m:amount>$2</m:amount></m:pay></format>
      <args><arg evaluator="json" expression="$.ref"/><arg evaluator="json" expression="$.amount"/></args></payloadFactory>
      <header name="Action" value="urn:pay"/><call><endpoint><address uri="${service.url}" format="soap11"/></endpoint></call>
      <property name="messageType" value="application/json" scope="axis2"/><respond/>`),
    );
    const answer = await send('/shop/do', { body: '{"ref":"<&","amount":10.50}', type: 'application/json' });
    assert.match(
      service.calls[0].text,
      /<soap:Body><m:pay ref="r-&lt;&amp;" xmlns:m="urn:m"><m:amount>10.50<\/m:amount><\/m:pay><\/soap:Body>/,
    );
    assert.equal(service.calls[0].headers.soapaction, 'urn:pay');
    assert.equal(answer.text, '{"pay":{"@ref":"r-<&","amount":"10.50"}}');
  });

  it('iterate over JSON and aggregate the answers, with every digit', async () => {
    const service = await echo();
    const { send } = await running(
      api(`<iterate expression="json-eval($.lines)"><target><sequence><call>${address(service.url)}</call></sequence></target></iterate>
      <aggregate><onComplete expression="json-eval($.id)"><respond/></onComplete></aggregate>`),
    );
    const answer = await send('/shop/do', {
      body: '{"lines":[{"id":9007199254740993},{"id":1.50}]}',
      type: 'application/json',
    });
    assert.equal(answer.text, '[9007199254740993,1.50]');
  });

  it('iterate over SOAP, and aggregate in the out sequence', async () => {
    const service = await echo();
    const { send } = await running(`<proxy name="Quotes" xmlns:m="urn:m"><target><inSequence>
      <iterate expression="//m:get/m:symbol" preservePayload="true" attachPath="//m:get" sequential="true"><target>${address(service.url)}</target></iterate></inSequence>
      <outSequence><aggregate><onComplete expression="//m:get"><send/></onComplete></aggregate></outSequence></target></proxy>`);
    const answer = await send('/services/Quotes', {
      body: soap('<get xmlns="urn:m"><symbol>A</symbol><symbol>B</symbol></get>'),
      type: 'text/xml',
    });
    const [a, b] = ['A', 'B'].map((symbol) => `<get xmlns="urn:m"><symbol>${symbol}</symbol></get>`);
    assert.deepEqual(
      service.calls.map(({ text }) => /<soap:Body>(.*)<\/soap:Body>/.exec(text)?.[1]),
      [a, b],
    );
    assert.ok(answer.text.includes(`<soap:Body>${a}${b}</soap:Body>`), answer.text);
  });

  it('clone a message without changing the parent, or let a copy answer', async () => {
    const service = await echo();
    const audit = `<target><sequence>${json('{"audit": true}')}<property name="OUT_ONLY" value="true"/><send>${address(service.url)}</send></sequence></target>`;
    const parent = await running(
      api(`${json('{"n": $1}', 'json-eval($.n)')}<clone continueParent="true">${audit}</clone><respond/>`),
    );
    assert.equal((await parent.send('/shop/do', { json: { n: 1, more: 2 } })).text, '{"n":1}');
    const copy = await running(
      api(`<clone>${audit}<target><sequence>${json('{"ok": 1}')}<respond/></sequence></target></clone>`),
    );
    assert.equal((await copy.send('/shop/do', { json: {} })).text, '{"ok":1}');
    assert.deepEqual(
      service.calls.map(({ text }) => text),
      ['{"audit":true}', '{"audit":true}'],
    );
  });

  it('copy in templates, change items in place, and put a kept payload back', async () => {
    const service = await backEnd(() => ({ other: 1 }));
    const { send } =
      await running(`${api(`<enrich><source type="body"/><target type="property" property="kept"/></enrich><call>${address(service.url)}</call>
      <enrich><source type="property" property="kept"/><target type="body"/></enrich>
      <foreach expression="json-eval($.order.lines)"><sequence><call-template target="tag"><with-param name="text" value="{json-eval($.sku)}"/></call-template></sequence></foreach><respond/>`)}
      <template name="tag"><parameter name="text"/><sequence>${json('{"tag": "#$1"}', '$func:text')}</sequence></template>`);
    const answer = await send('/shop/do', { json: { order: { id: 7, lines: [{ sku: 'a' }, { sku: 'b' }] } } });
    assert.equal(answer.text, '{"order":{"id":7,"lines":[{"tag":"#a"},{"tag":"#b"}]}}');
  });

  it('fail over to the next endpoint, and give a failure to the innermost handler', async () => {
    const [down, up] = [`http://127.0.0.1:${await freePort()}`, await backEnd(() => ({ up: true }))];
    const answering = (name: string) =>
      `${json(`{"by": "${name}"}`)}<property name="HTTP_SC" value="503" scope="axis2"/><respond/>`;
    const { send } = await running(
      `${api(
        `<property name="REST_URL_POSTFIX" action="remove" scope="axis2"/><switch source="json-eval($.way)">
        <case regex="over"><call><endpoint><failover>${address(down)}${address(up.url)}</failover></endpoint></call></case>
        <case regex="inner"><sequence key="risky"/></case><default><call>${address(down)}</call></default></switch><respond/>`,
        `<faultSequence><filter xpath="$ctx:ERROR_CODE = 101503">${answering('outer')}</filter></faultSequence>`,
      )}<sequence name="risky" onError="inner"><call>${address(down)}</call></sequence><sequence name="inner">${answering('inner')}</sequence>`,
    );
    const answers = await Promise.all(['over', 'inner', 'other'].map((way) => send('/shop/do', { json: { way } })));
    assert.deepEqual(
      answers.map(({ status, text }) => `${status} ${text}`),
      ['200 {"up":true}', '503 {"by":"inner"}', '503 {"by":"outer"}'],
    );
  });

  it('add, replace and remove the parts of a JSON payload, with every digit', async () => {
    const { send } = await running(
      api(`<property name="note" value='{"by": "bus"}'/><property name="store" expression="json-eval($.store)"/>
      ${enrich('<source type="inline">{"sku": "b", "price": 1.50}</source>', 'action="child" xpath="json-eval($.order.lines)"')}
      ${enrich('<source type="property" property="note"/>', 'action="child" xpath="json-eval($)"')}
      ${enrich('<source type="property" property="store"/>', 'xpath="json-eval($.order.at)"')}
      ${enrich('<source type="inline">paid</source>', 'type="custom" xpath="json-eval($.order.state)"')}
      ${enrich('<source type="custom" xpath="json-eval($.store,$.order.pin)"/>', 'type="body" action="remove"')}<respond/>`),
    );
    const body = '{"store":"007","order":{"id":9007199254740993,"at":0,"state":"new","pin":1,"lines":[{"sku":"a"}]}}';
    assert.equal(
      (await send('/shop/do', { body, type: 'application/json' })).text,
      '{"order":{"id":9007199254740993,"at":"007","state":"paid","lines":[{"sku":"a"},{"sku":"b","price":1.50}]},"by":"bus"}',
    );
  });

  it('keep a part of an XML payload, and make another the payload', async () => {
    const { send } = await running(
      api(`${enrich('<source xpath="//id"/>', 'type="property" property="id"')}
      ${enrich('<source xmlns:m="urn:m" xpath="//m:line"/>', 'type="body"')}
      <property name="X-Id" expression="$ctx:id" scope="transport"/><respond/>`),
    );
    const body = '<order xmlns="urn:m"><id>007</id><line><sku>a</sku></line></order>';
    const { text, headers } = await send('/shop/do', { body, type: 'application/xml' });
    assert.deepEqual([text, headers['x-id']], ['<line xmlns="urn:m"><sku>a</sku></line>', '007']);
  });

  it('do not guess at a change inside an XML payload', () => {
    const { notImported } = imported(
      api(`${enrich('<source type="inline"><a xmlns=""/></source>', 'action="child" xpath="//order"')}
      ${enrich('<source xpath="//id"/>', 'type="property" property="id"')}
      ${enrich('<source type="property" property="id"/>', 'type="body"')}`),
    );
    assert.deepEqual(
      notImported.map(({ text }) => text),
      ['<enrich> with a target inside an XML payload', '<enrich> with XML that a property holds'],
    );
  });

  it('take a group of a pattern, and say that a cache is left out', async () => {
    const steps = `<cache collector="false" timeout="20"><onCacheHit><respond/></onCacheHit></cache>
      <property name="year" expression="json-eval($.ref)" pattern="([A-Z]+)-(\\d+)" group="2"/>${json('["$1"]', '$ctx:year')}<respond/>`;
    const { send } = await running(api(steps));
    const answerTo = async (ref: string) => (await send('/shop/do', { json: { ref } })).text;
    assert.deepEqual([await answerTo('INV-027'), await answerTo('my INV-027')], ['["027"]', '[""]']);
    assert.match(imported(api(steps)).text, /# .*<cache> is left out/);
  });

  it('send to the endpoint that a key picks, which a template or a WSDL may give', async () => {
    const service = await backEnd(({ url }) => ({ url }));
    const { send } = await running(`${api(
      `<property name="REST_URL_POSTFIX" action="remove" scope="axis2"/><call><endpoint key-expression="json-eval($.to)"/></call><respond/>`,
    )}
      <template name="branch"><parameter name="town"/><endpoint name="$name"><address uri="$uri/$town?a=1&amp;b=2"/></endpoint></template>
      <endpoint name="North" template="branch" uri="${service.url}"><parameter name="town" value="york"/></endpoint>
      <endpoint name="Head"><wsdl service="Bank" port="Live"><definitions><service name="Bank">
        <port name="Test"><address location="${service.url}/test"/></port><port name="Live"><address location="${service.url}/live"/></port>
      </service></definitions></wsdl></endpoint>`);
    const answers = await Promise.all(
      ['North', 'conf:/all/Head.xml', 'South'].map((to) => send('/shop/do', { json: { to } })),
    );
    assert.deepEqual(
      answers.map(({ status, text }) => (status === 200 ? text : status)),
      ['{"url":"/york?a=1&b=2"}', '{"url":"/live"}', 502],
    );
  });

  it('ask for the address of a service whose WSDL is elsewhere', () => {
    const { files, notImported } = imported(
      api('<send><endpoint><wsdl service="Bank" port="Live" uri="file:bank.wsdl"/></endpoint></send>'),
    );
    assert.deepEqual(notImported, []);
    assert.match(files['.env'], /^BANK_URL=$/m);
  });

  it('hold what has no counterpart, with its place and without its secrets', () => {
    const { notImported, text, files } = imported(`<proxy name="P"><target><inSequence>
      <class name="com.acme.Sign"><property name="password" value="hunter2"/></class>
      <filter xpath="//a/following-sibling::b"><log><property name="kept" value="yes"/></log></filter>
      <dblookup><connection><pool><url>jdbc:mysql://db/shop</url><user>shop</user><password>sesame</password></pool></connection>
        <statement><sql>select price from items where sku = ?</sql><parameter expression="//sku" type="VARCHAR"/><result name="price" column="price"/></statement></dblookup>
      </inSequence></target><enableSec/></proxy>
      <proxy name="Fix" transports="fix"><target><inSequence><log/></inSequence></target></proxy>
      <task name="Tick" class="com.acme.Tick"/>`);
    assert.deepEqual(
      notImported.map(({ place, text }) => `${place} ${text.split(' ')[0]}`),
      [
        'synapse.xml:2 <class>',
        'synapse.xml:3 <filter>',
        'synapse.xml:6 <enableSec>',
        'synapse.xml:7 <proxy>',
        'synapse.xml:8 <task>',
      ],
    );
    assert.match(text, /com\.acme\.Sign[^]*kept = yes[^]*where sku = \$\{/);
    assert.doesNotMatch(text, /hunter2|sesame/);
    assert.match(files['.env'], /hunter2[^]*sesame/);
  });

  it('give triggers to folders, topics, RabbitMQ, Kafka and tasks', () => {
    const inbound = (name: string, protocol: string, parameters: Record<string, string>) =>
      `<inboundEndpoint name="${name}" protocol="${protocol}" sequence="note"><parameters>${Object.entries(parameters)
        .map(([key, value]) => `<parameter name="${key}">${value}</parameter>`)
        .join('')}</parameters></inboundEndpoint>`;
    const { text, notImported } = imported(`<sequence name="note"><log level="full"/></sequence>
      ${inbound('Files', 'file', { 'transport.vfs.FileURI': 'file:///data/in', 'transport.vfs.FileNamePattern': '.*\\.csv' })}
      ${inbound('News', 'jms', { 'transport.jms.Destination': 'news', 'transport.jms.ConnectionFactoryType': 'topic' })}
      ${inbound('Rabbit', 'rabbitmq', { 'rabbitmq.server.host.name': 'mq', 'rabbitmq.queue.name': 'sales' })}
      ${inbound('Kafka', 'kafka', { 'bootstrap.servers': 'k1:9092', 'topic.name': 'clicks' })}
      <task name="Tick" class="org.apache.synapse.startup.tasks.MessageInjector"><trigger interval="5"/>
        <property name="injectTo" value="sequence"/><property name="sequenceName" value="note"/><property name="message"><tick xmlns=""/></property></task>`);
    assert.deepEqual(notImported, []);
    for (const expected of [
      'file:///data',
      '*.csv',
      'topic: { connector: jms, name: news',
      'amqp://mq',
      'name: sales',
      'k1:9092',
      'name: clicks',
      'every: 5s',
    ])
      assert.ok(text.includes(expected), `${expected} in ${text}`);
  });
});
