name: contacts

connectors:
  # These point at the flows in stand-ins.flow.yaml. Put your own systems here.
  crm: { type: http, url: "http://127.0.0.1:9001/crm" }
  mailingList: { type: http, url: "http://127.0.0.1:9001/mailing-list" }

# With no environment, the queues are embedded. The flows are the same on all three.
environments:
  rabbitmq:
    connectors:
      broker:
        type: rabbitmq
        url: ${env.BROKER_URL ?? "amqp://127.0.0.1:5672"}
        username: ${env.BROKER_USER}
        password: ${env.BROKER_PASSWORD}
  activemq:
    connectors:
      broker:
        type: activemq
        url: ${env.BROKER_URL ?? "stomp://127.0.0.1:61613"}
        username: ${env.BROKER_USER}
        password: ${env.BROKER_PASSWORD}
