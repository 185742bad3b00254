<?xml version="1.0" encoding="UTF-8"?>
<mule xmlns="http://www.mulesoft.org/schema/mule/core"
      xmlns:doc="http://www.mulesoft.org/schema/mule/documentation"
      xmlns:amqp="http://www.mulesoft.org/schema/mule/amqp"
      xmlns:apikit="http://www.mulesoft.org/schema/mule/apikit"
      xmlns:db="http://www.mulesoft.org/schema/mule/db"
      xmlns:file="http://www.mulesoft.org/schema/mule/file"
      xmlns:http="http://www.mulesoft.org/schema/mule/http"
      xmlns:json="http://www.mulesoft.org/schema/mule/json"
      xmlns:quartz="http://www.mulesoft.org/schema/mule/quartz"
      xmlns:schedulers="http://www.mulesoft.org/schema/mule/schedulers"
      xmlns:validation="http://www.mulesoft.org/schema/mule/validation"
      xmlns:vm="http://www.mulesoft.org/schema/mule/vm">
  <global-property name="greeting" value="Hello"/>
  <http:listener-config name="web" port="8081" basePath="shop"/>
  <http:request-config name="stock" protocol="HTTPS" host="stock.invalid" port="443">
    <http:basic-authentication username="shop" password="s3cret"/>
  </http:request-config>
  <db:mysql-config name="orders" host="localhost" port="3306" database="shop" user="shop" password="s3cret"/>
  <amqp:connector name="rabbit" host="localhost" username="shop" password="s3cret"/>
  <apikit:config name="api" raml="shop.raml"/>

  <flow name="greet">
    <http:listener config-ref="web" path="greet/{name}" allowedMethods="GET,POST">
      <http:response-builder statusCode="#[flowVars.code]">
        <http:header headerName="X-Language" value="#[flowVars.language]"/>
      </http:response-builder>
    </http:listener>
    <set-variable variableName="language" value="#[message.inboundProperties.'http.query.params'.language]"/>
    <set-payload value="#[message.inboundProperties.'http.uri.params'.name.toUpperCase()]"/>
    <flow-ref name="refuse-robots"/>
    <choice>
      <when expression="#[language == 'fr']"><set-payload value="Bonjour #[payload]"/></when>
      <otherwise><flow-ref name="in-english"/></otherwise>
    </choice>
  </flow>
  <sub-flow name="refuse-robots">
    <not-filter><wildcard-filter pattern="*BOT"/></not-filter>
  </sub-flow>
  <sub-flow name="in-english">
    <set-variable variableName="language" value="en"/>
    <set-variable variableName="code" value="#[201]"/>
    <set-payload value="${greeting} #[payload]"/>
  </sub-flow>

  <flow name="order">
    <http:listener config-ref="web" path="orders"/>
    <json:json-to-object-transformer returnClass="java.util.HashMap"/>
    <validation:is-not-empty value="#[payload.lines]" message="No lines"/>
    <db:execute-ddl config-ref="orders" target="#[flowVars.ignored]">
      <db:dynamic-query>create table lines (n integer, sku text, note text)</db:dynamic-query>
    </db:execute-ddl>
    <set-variable variableName="total" value="#[0]"/>
    <foreach collection="#[payload.lines]">
      <set-variable variableName="total" value="#[flowVars.total + payload.price * payload.count]"/>
      <db:insert config-ref="orders">
        <db:dynamic-query>insert into lines values (#[flowVars.counter], '#[payload.sku]', 'of #[payload.count]')</db:dynamic-query>
      </db:insert>
    </foreach>
    <foreach collection="#[payload.lines]">
      <set-payload value="#[counter]: #[payload.sku]"/>
      <amqp:outbound-endpoint exchangeName="shop" routingKey="line.sold"/>
    </foreach>
    <enricher target="#[flowVars.left]" source="#[payload.left]">
      <http:request config-ref="stock" path="stock/{sku}" method="GET" doc:name="Ask stock">
        <http:request-builder>
          <http:uri-param paramName="sku" value="#[payload.lines[0].sku]"/>
          <http:query-param paramName="store" value="007"/>
        </http:request-builder>
        <http:success-status-code-validator values="200..299,404"/>
      </http:request>
    </enricher>
    <set-payload value="#[['id': payload.id, 'total': flowVars.total, 'left': flowVars.left]]"/>
    <json:object-to-json-transformer/>
  </flow>

  <flow name="sold">
    <amqp:inbound-endpoint exchangeName="shop" queueName="sales" routingKey="line.*"/>
    <amqp:outbound-endpoint queueName="picking"/>
  </flow>

  <flow name="restock">
    <amqp:inbound-endpoint queueName="restock"/>
    <set-variable variableName="sent" value="#[new String(payload)]"/>
    <db:execute-ddl config-ref="orders" target="#[flowVars.ignored]">
      <db:dynamic-query>create table stock (sku text)</db:dynamic-query>
    </db:execute-ddl>
    <db:insert config-ref="orders" bulkMode="true">
      <db:parameterized-query>insert into stock values (#[payload.sku]);</db:parameterized-query>
    </db:insert>
    <http:request config-ref="stock" path="restocked?first=#[payload[0] + ' &amp; more']" doc:name="Tell"/>
    <set-payload value="#[flowVars.sent.getBytes()]"/>
    <amqp:outbound-endpoint exchangeName="AMQP.DEFAULT.EXCHANGE" routingKey="restocked"/>
    <amqp:acknowledge-message/>
  </flow>

  <flow name="shout">
    <http:listener config-ref="web" path="shout"/>
    <set-property propertyName="mark" value="!"/>
    <collection-splitter/>
    <vm:outbound-endpoint path="upper" exchange-pattern="request-response"/>
    <collection-aggregator/>
  </flow>
  <flow name="upper">
    <vm:inbound-endpoint path="upper" exchange-pattern="request-response"/>
    <expression-component>flowVars.loud = payload.toUpperCase(); payload = flowVars.loud + '' + message.inboundProperties.mark;</expression-component>
  </flow>

  <flow name="api-main">
    <http:listener config-ref="web" path="api/*"/>
    <apikit:router config-ref="api"/>
  </flow>
  <flow name="get:/prices/{sku}:api">
    <db:select config-ref="orders">
      <db:parameterized-query>select :sku as sku, #[flowVars.sku.length()] as size</db:parameterized-query>
      <db:in-param name="sku" value="#[flowVars.sku]"/>
    </db:select>
    <set-payload value="#[payload[0]]"/>
  </flow>

  <flow name="nightly">
    <poll>
      <schedulers:cron-scheduler expression="0 0 2 ? * 2-6"/>
      <set-payload value="tick"/>
    </poll>
    <file:outbound-endpoint path="exchange/out" outputPattern="#[function:uuid].txt"/>
  </flow>
  <flow name="thrice">
    <quartz:inbound-endpoint jobName="thrice" repeatInterval="60000" repeatCount="2">
      <quartz:event-generator-job/>
    </quartz:inbound-endpoint>
    <logger message="#[flow.name]"/>
  </flow>
  <flow name="files">
    <file:inbound-endpoint path="exchange/in" moveToDirectory="exchange/done">
      <file:filename-wildcard-filter pattern="*.xml"/>
    </file:inbound-endpoint>
    <set-payload value="#[xpath3('/order/@id')] in #[message.inboundProperties.originalFilename]"/>
    <vm:outbound-endpoint path="read"/>
  </flow>
</mule>
