name: store-and-forward

connectors:
  headOffice:
    type: http
    url: ${env.HEAD_OFFICE_URL ?? "http://127.0.0.1:9001"}
