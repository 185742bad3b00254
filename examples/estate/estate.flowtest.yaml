tests:
  sales cross the back office and reach the ledger in order:
    flow: ringUp
    requests:
      - body: { receipt: R1, total: 10.50 }
      - body: { receipt: R2, total: 3 }
    expect:
      status: 202
      sql:
        query: select receipt, total from sales order by rowid
        rows:
          - { receipt: R1, total: "10.50" }
          - { receipt: R2, total: "3" }
      queues:
        PosTransactions: []
        StoreTransactions: []

  a sale that arrives twice gets one receipt:
    flow: bookSale
    requests:
      - body: { receipt: R1, total: 5, email: ann@example.com }
      - body: { receipt: R1, total: 5, email: ann@example.com }
    expect:
      queues:
        ReceiptMailer: [{ to: ann@example.com, receipt: R1 }]

  a price reaches the till of its own store:
    flow: setPrice
    request: { path: { store: S01 }, body: { sku: "007", price: 1.20 } }
    expect:
      sql:
        query: select sku, price from prices
        rows: [{ sku: "007", price: "1.20" }]

  a price for another store waits for it:
    flow: setPrice
    request: { path: { store: S02 }, body: { sku: "007", price: 1.20 } }
    expect:
      queues:
        Prices(S02): [{ sku: "007", price: 1.20 }]
