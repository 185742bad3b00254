name: webhook

connectors:
  # This points at the flow in stand-ins.flow.yaml. Put your own system here.
  crm: { type: http, url: "http://127.0.0.1:9001" }
