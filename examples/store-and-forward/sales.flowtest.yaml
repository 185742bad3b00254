tests:
  answers at once, and forwards when head office is back:
    flow: storeSale
    request: { body: { id: S1, total: 10.50 } }
    mocks:
      forward: [{ fail: connection }, { status: 503 }, { status: 204 }]
    expect:
      status: 202
      elapsed: 0ms
      calls: { forward: 3 }
      queues:
        sales.outbox: []
        sales.outbox.dlq: []

  forwards the very bytes that came:
    flow: storeSale
    request: { contentType: application/json, body: '{ "id": "S1", "total": 10.50 }' }
    mocks:
      forward: { status: 204 }
    expect:
      sent:
        forward: [{ path: /sales/S1, body: '{ "id": "S1", "total": 10.50 }' }]

  sets a refused sale aside, and goes on:
    flow: storeSale
    requests:
      - body: { id: S1 }
      - body: { id: S2 }
    mocks:
      forward: [{ status: 422 }, { status: 204 }]
    expect:
      calls: { forward: 2 }
      queues:
        sales.outbox.dlq: [{ id: S1 }]
