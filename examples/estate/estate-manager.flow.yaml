flows:
  bookSale:
    trigger:
      input: { application: Ledger, name: Sales, ordered: true }
    params:
      receipt: text
      total: number
      email: { type: text, optional: true }
    steps:
      # A sale may arrive twice, and is booked once.
      - id: booked
        sql: insert or ignore into sales values (${receipt}, ${text(total)})
      - when: booked.count == 1 && email != null
        publish:
          output: Receipts
          body:
            to: ${email}
            receipt: ${receipt}

  listSales:
    trigger:
      http: { method: GET, path: /estate/sales }
    steps:
      - id: all
        sql: select receipt, total from sales order by rowid
    response:
      body: ${all.rows}

  setPrice:
    trigger:
      http: { method: POST, path: "/estate/stores/{store}/prices" }
    steps:
      - publish:
          output: Pricing.Prices
          variables:
            storeId: ${store}
    response: { status: 202 }
