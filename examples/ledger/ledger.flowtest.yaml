x-transfer: &transfer { id: T1, payer: till, payee: safe, cents: 2550 }
x-balances: &balances select name, cents from accounts order by name

tests:
  books a transfer once, though it comes twice:
    flow: bookTransfer
    requests:
      - body: *transfer
      - body: *transfer
    expect:
      sql:
        query: *balances
        rows: [{ name: safe, cents: 2550 }, { name: till, cents: 7450 }]
      queues:
        transfers.booked: [*transfer]

  undoes the credit when the debit fails:
    flow: bookTransfer
    request:
      body: &tooLarge { <<: *transfer, cents: 10001 }
    expect:
      error: INSUFFICIENT_FUNDS
      sql:
        query: *balances
        rows: [{ name: safe, cents: 0 }, { name: till, cents: 10000 }]
      queues:
        transfers.booked: []
        transfers.rejected: [*tooLarge]

  dead-letters after three redeliveries:
    flow: bookTransfer
    request: { body: *transfer }
    mocks:
      debit: { fail: connection }
    expect:
      calls: { debit: 4 }
      elapsed: 7s
      queues:
        transfers.rejected: [*transfer]
