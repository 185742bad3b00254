x-payment: &payment
  headers: { Idempotency-Key: A1 }
  body: { card: "4111111111111111", amount: 10.50 }

tests:
  tries again while the bank is out of reach or busy:
    flow: pay
    request: *payment
    mocks:
      charge: [{ fail: connection }, { status: 503 }, { body: { approval: OK1 } }]
    expect:
      status: 201
      body: '{"approval":"OK1","amount":10.50}'
      calls: { charge: 3, reversal: 0 }

  charges once for a repeated request:
    flow: pay
    requests: [*payment, *payment]
    mocks:
      charge: { body: { approval: OK1 } }
    expect: { status: 201, calls: { charge: 1 } }

  passes on a refusal:
    flow: pay
    request: *payment
    mocks:
      charge: { status: 402 }
    expect: { error: DECLINED, calls: { reversal: 0 } }

  reverses after a timeout, until the bank takes it, and does not charge a repeat:
    flow: pay
    requests: [*payment, *payment]
    mocks:
      charge: { fail: timeout }
      reversal: [{ fail: connection }, { status: 500 }, { status: 204 }]
    expect:
      status: 504
      calls: { charge: 1, reversal: 3 }

  reverses when the connection is lost after the request has left:
    flow: pay
    request: *payment
    mocks:
      charge: { fail: connection, sent: true }
      reversal: { status: 204 }
    expect:
      bodyIncludes: { error: { code: REVERSING } }
      sent:
        reversal: [{ method: PUT, path: /reversals/A1 }]

  reverses nothing if the bank was never reached:
    flow: pay
    request: *payment
    mocks:
      charge: { fail: connection }
    expect: { status: 502, calls: { charge: 3, reversal: 0 } }
