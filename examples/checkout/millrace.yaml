name: checkout

connectors:
  # These point at the flows in stand-ins.flow.yaml. Put your own systems here.
  warehouse: { type: http, url: "http://127.0.0.1:9001/warehouse" }
  bank: { type: http, url: "http://127.0.0.1:9001/bank" }
