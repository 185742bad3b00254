tests:
  takes a branch of a choice:
    flow: greet
    request: { path: { name: ann }, query: { language: fr } }
    expect: { status: 200, body: Bonjour ANN, headers: { x-language: fr } }

  gets the payload and variables back from a sub-flow:
    flow: greet
    request: { path: { name: ann } }
    expect: { status: 201, body: Hello ANN, headers: { x-language: en } }

  a filter in a sub-flow ends the caller:
    flow: greet
    request: { path: { name: robot } }
    expect: { status: 200, body: null }

  loops, stores, publishes and enriches:
    flow: order
    request:
      body:
        id: 9007199254740993
        lines: [{ sku: "a/'b", price: 0.1, count: 3 }, { sku: c, price: 0.2, count: 1 }]
    mocks: { askStock: { status: 404, body: { left: 0 } } }
    expect:
      body: '{"id":9007199254740993,"total":0.5,"left":0}'
      headers: { content-type: application/json }
      sent: { askStock: [{ method: GET, path: "/stock/a%2F%27b", query: { store: "007" } }] }
      queues: { picking: ["1: a/'b", "2: c"] }
      sql:
        query: select * from lines
        rows: [{ n: 1, sku: "a/'b", note: of 3 }, { n: 2, sku: c, note: of 1 }]

  inserts each item in bulk mode:
    flow: restock
    request: { body: [{ sku: a }, { sku: b }] }
    mocks: { tell: {} }
    expect:
      sql: { query: select * from stock, rows: [{ sku: a }, { sku: b }] }
      sent: { tell: [{ path: /restocked, query: { first: 1 & more } }] }
      queues: { restocked: ['[{"sku":"a"},{"sku":"b"}]'] }

  a validator fails the run:
    flow: order
    request: { body: { lines: [] } }
    expect: { status: 500, error: VALIDATION_EXCEPTION }

  splits, calls across a VM endpoint and aggregates:
    flow: shout
    request: { body: [a, b] }
    expect: { body: [A!, B!] }

  serves a route of APIkit:
    flow: getPricesSku
    request: { path: { sku: A17 } }
    expect: { body: { sku: A17, size: 3 } }

  reads a file:
    flow: files
    request: { fileName: one.xml, body: '<order id="7"/>' }
    expect: { queues: { read: [7 in one.xml] } }
