tests:
  accepts an order and records it:
    flow: placeOrder
    request: { body: { id: A-1001, amount: 25.50 } }
    expect:
      status: 202
      body: { accepted: A-1001 }
      queues:
        orders.new: []
        orders.new.dlq: []

  refuses an order that is too large:
    flow: placeOrder
    request: { body: { id: A-1002, amount: 10000.01 } }
    expect:
      status: 422
      error: TOO_LARGE
