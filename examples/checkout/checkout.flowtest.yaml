x-order: &order
  body:
    orderId: A-1
    lines:
      - { sku: TEA, quantity: 3 }
      - { sku: MUG, quantity: 1 }

x-prices: &prices
  - body: { price: 3.10 }
  - body: { price: 8.95 }

tests:
  charges the exact total:
    flow: checkout
    request: *order
    mocks:
      lookUp: *prices
      charge: { body: { receipt: R-7 } }
    expect:
      status: 201
      body: { orderId: A-1, total: 18.25, receipt: R-7 }
      sent:
        charge: [{ headers: { Idempotency-Key: A-1 }, body: { amount: 18.25 } }]

  tries again while the bank is busy:
    flow: checkout
    request: *order
    mocks:
      lookUp: *prices
      charge: [{ status: 503 }, { status: 503 }, { body: { receipt: R-7 } }]
    expect:
      status: 201
      calls: { charge: 3 }
      elapsed: 3s

  passes on a declined payment:
    flow: checkout
    request: *order
    mocks:
      lookUp: *prices
      charge: { status: 402 }
    expect:
      status: 402
      error: DECLINED

  charges nothing for an unknown product:
    flow: checkout
    request: *order
    mocks:
      lookUp: [{ body: { price: 3.10 } }, { status: 404 }]
    expect:
      error: UNKNOWN_PRODUCT
      calls: { charge: 0 }
