<?xml version="1.0" encoding="UTF-8"?>
<mule xmlns="http://www.mulesoft.org/schema/mule/core"
      xmlns:doc="http://www.mulesoft.org/schema/mule/documentation"
      xmlns:http="http://www.mulesoft.org/schema/mule/http"
      xmlns:jms="http://www.mulesoft.org/schema/mule/jms">
  <jms:activemq-connector name="Active_MQ" brokerURL="tcp://localhost:61616" username="mule" password="s3cret"/>
  <http:listener-config name="web" host="0.0.0.0" port="${http.port}"/>
  <http:request-config name="crm" host="127.0.0.1" port="${backends.port}" basePath="/crm"/>
  <http:request-config name="salesforce" host="127.0.0.1" port="${backends.port}" basePath="/salesforce"/>

  <flow name="acquire-contact">
    <http:listener config-ref="web" path="contacts" allowedMethods="POST"/>
    <set-variable variableName="contactId" value="#[java.util.UUID.randomUUID().toString()]"/>
    <set-property propertyName="contactId" value="#[flowVars.contactId]"/>
    <async doc:name="Async">
      <jms:outbound-endpoint queue="contact.submit" connector-ref="Active_MQ" doc:name="JMS">
        <jms:client-ack-transaction action="ALWAYS_BEGIN"/>
      </jms:outbound-endpoint>
    </async>
    <set-payload value="Received #[flowVars.contactId]"/>
  </flow>

  <flow name="synchronize-contact">
    <jms:inbound-endpoint queue="contact.submit" connector-ref="Active_MQ" doc:name="JMS">
      <jms:transaction action="ALWAYS_BEGIN"/>
    </jms:inbound-endpoint>
    <jms:outbound-endpoint queue="contact.audit" connector-ref="Active_MQ">
      <jms:transaction action="ALWAYS_JOIN"/>
    </jms:outbound-endpoint>
    <scatter-gather>
      <http:request config-ref="crm" path="contacts" method="POST" doc:name="CRM"/>
      <http:request config-ref="salesforce" path="contacts" method="POST" doc:name="Salesforce"/>
    </scatter-gather>
    <jms:outbound-endpoint queue="contact.complete" connector-ref="Active_MQ" doc:name="JMS">
      <jms:transaction action="JOIN_IF_POSSIBLE"/>
    </jms:outbound-endpoint>
    <rollback-exception-strategy maxRedeliveryAttempts="2">
      <logger level="WARN" message="Rolled back: #[exception.message]"/>
      <on-redelivery-attempts-exceeded>
        <jms:outbound-endpoint queue="contact.dead" connector-ref="Active_MQ">
          <jms:transaction action="ALWAYS_JOIN"/>
        </jms:outbound-endpoint>
      </on-redelivery-attempts-exceeded>
    </rollback-exception-strategy>
  </flow>

  <flow name="complete-contact">
    <jms:inbound-endpoint queue="contact.complete" connector-ref="Active_MQ" doc:name="JMS">
      <jms:transaction action="BEGIN_OR_JOIN"/>
    </jms:inbound-endpoint>
    <jms:outbound-endpoint queue="contact.done" connector-ref="Active_MQ"/>
    <logger message="Saved #[payload]"/>
  </flow>
</mule>
