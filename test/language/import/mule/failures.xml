<?xml version="1.0" encoding="UTF-8"?>
<mule xmlns="http://www.mulesoft.org/schema/mule/core"
      xmlns:doc="http://www.mulesoft.org/schema/mule/documentation"
      xmlns:http="http://www.mulesoft.org/schema/mule/http"
      xmlns:jms="http://www.mulesoft.org/schema/mule/jms"
      xmlns:json="http://www.mulesoft.org/schema/mule/json"
      xmlns:test="http://www.mulesoft.org/schema/mule/test"
      xmlns:vm="http://www.mulesoft.org/schema/mule/vm"
      xmlns:spring="http://www.springframework.org/schema/beans">
  <spring:beans>
    <spring:bean id="policy" class="org.apache.activemq.RedeliveryPolicy">
      <spring:property name="maximumRedeliveries" value="9"/>
      <spring:property name="initialRedeliveryDelay" value="7000"/>
      <spring:property name="redeliveryDelay" value="3000"/>
    </spring:bean>
    <spring:bean id="factory" class="org.apache.activemq.ActiveMQConnectionFactory">
      <spring:property name="brokerURL" value="tcp://localhost:61616"/>
      <spring:property name="redeliveryPolicy" ref="policy"/>
    </spring:bean>
  </spring:beans>
  <jms:activemq-connector name="mq" connectionFactory-ref="factory" maxRedelivery="3"/>
  <jms:endpoint name="parked" queue="parked"/>
  <http:listener-config name="web" port="8081"/>
  <http:request-config name="bank" host="127.0.0.1" port="9"/>

  <catch-exception-strategy name="toErrors">
    <jms:outbound-endpoint queue="errors"/>
  </catch-exception-strategy>

  <flow name="byPolicy">
    <jms:inbound-endpoint queue="byPolicy"><jms:transaction action="ALWAYS_BEGIN"/></jms:inbound-endpoint>
    <test:component throwException="true"/>
  </flow>

  <flow name="caught">
    <jms:inbound-endpoint queue="caught"><jms:transaction action="ALWAYS_BEGIN"/></jms:inbound-endpoint>
    <jms:outbound-endpoint queue="seen"><jms:transaction action="ALWAYS_JOIN"/></jms:outbound-endpoint>
    <json:json-to-object-transformer returnClass="java.util.Map"/>
    <exception-strategy ref="toErrors"/>
  </flow>

  <flow name="thrown">
    <jms:inbound-endpoint queue="thrown"><jms:transaction action="ALWAYS_BEGIN"/></jms:inbound-endpoint>
    <idempotent-message-filter idExpression="#[payload]"/>
    <jms:outbound-endpoint queue="seen"/>
    <set-payload value="#[payload] changed"/>
    <test:component throwException="true"/>
    <exception-strategy ref="toErrors"/>
  </flow>

  <flow name="fallingBack">
    <http:listener config-ref="web" path="fall-back"/>
    <first-successful>
      <processor-chain>
        <set-payload value="spoilt"/>
        <test:component throwException="true"/>
      </processor-chain>
      <jms:outbound-endpoint queue="echo" exchange-pattern="request-response"/>
      <set-payload value="too far"/>
    </first-successful>
  </flow>
  <flow name="echo">
    <jms:inbound-endpoint queue="echo"/>
    <append-string-transformer message=" echoed"/>
  </flow>

  <flow name="mixed">
    <jms:inbound-endpoint queue="mixed"><jms:transaction action="ALWAYS_BEGIN"/></jms:inbound-endpoint>
    <jms:outbound-endpoint queue="seen"/>
    <http:request config-ref="bank" path="pay" method="POST" doc:name="Pay"/>
    <choice-exception-strategy>
      <rollback-exception-strategy when="#[exception.causedBy(java.net.ConnectException)]" maxRedeliveryAttempts="1">
        <on-redelivery-attempts-exceeded>
          <set-payload value="Gave up on #[payload]"/>
          <jms:outbound-endpoint queue="errors"/>
        </on-redelivery-attempts-exceeded>
      </rollback-exception-strategy>
      <catch-exception-strategy>
        <set-payload value="Refused"/>
        <jms:outbound-endpoint queue="errors"/>
      </catch-exception-strategy>
    </choice-exception-strategy>
  </flow>

  <flow name="onlyLogged">
    <vm:inbound-endpoint path="onlyLogged"><vm:transaction action="ALWAYS_BEGIN"/></vm:inbound-endpoint>
    <http:request config-ref="bank" path="post" method="POST" doc:name="Post"/>
    <rollback-exception-strategy maxRedeliveryAttempts="0">
      <on-redelivery-attempts-exceeded><logger message="Gave up"/></on-redelivery-attempts-exceeded>
    </rollback-exception-strategy>
  </flow>

  <flow name="insisting">
    <http:listener config-ref="web" path="insist"/>
    <set-payload value="ask"/>
    <until-successful maxRetries="2" millisBetweenRetries="500" synchronous="true"
                      failureExpression="#[message.inboundProperties['http.status'] == 202]">
      <processor-chain>
        <append-string-transformer message="!"/>
        <http:request config-ref="bank" path="ask" method="POST" doc:name="Ask"/>
      </processor-chain>
    </until-successful>
    <catch-exception-strategy>
      <set-property propertyName="http.status" value="503"/>
      <set-payload value="Try later"/>
    </catch-exception-strategy>
  </flow>

  <flow name="parking">
    <jms:inbound-endpoint queue="parking"/>
    <until-successful maxRetries="1" secondsBetweenRetries="2" deadLetterQueue-ref="parked">
      <http:request config-ref="bank" path="park" method="POST" doc:name="Park"/>
    </until-successful>
  </flow>

  <flow name="scoped">
    <http:listener config-ref="web" path="scoped"/>
    <jms:outbound-endpoint queue="before"/>
    <transactional action="ALWAYS_BEGIN">
      <jms:outbound-endpoint queue="inside"><jms:transaction action="ALWAYS_JOIN"/></jms:outbound-endpoint>
      <jms:outbound-endpoint queue="outside"><jms:transaction action="NONE"/></jms:outbound-endpoint>
      <test:component throwException="true" exceptionToThrow="com.shop.OutOfStockException"/>
      <rollback-exception-strategy><logger message="Undone"/></rollback-exception-strategy>
    </transactional>
  </flow>
</mule>
