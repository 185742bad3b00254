tests:
  loads every row, with its digits:
    flow: importPrices
    request:
      fileName: monday.csv
      contentType: text/csv
      body: |
        sku,price
        007,3.10
        MUG,8.95
    expect:
      sql:
        query: select sku, price from prices order by sku
        rows: [{ sku: "007", price: "3.10" }, { sku: MUG, price: "8.95" }]
      queues:
        rejects: []

  sets a bad row aside, and loads the rest:
    flow: importPrices
    request:
      fileName: monday.csv
      contentType: text/csv
      body: |
        sku,price
        URN,-1
        JUG
        MUG,8.95
    expect:
      sql:
        query: select sku from prices
        rows: [{ sku: MUG }]
      queues:
        rejects:
          - - { line: "2", sku: URN, reason: price must be at least 0. }
            - { line: "3", sku: "", reason: "Row 3 of the CSV has 1 field, but its columns call for 2." }

  runs the file again, and rejects nothing, when the database fails:
    flow: importPrices
    request:
      fileName: monday.csv
      body: |
        sku,price
        MUG,8.95
    mocks:
      save: [{ fail: connection }, { count: 1 }]
    expect:
      calls: { save: 2 }
      queues:
        rejects: []
