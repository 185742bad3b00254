flows:
  importPrices:
    description: Loads one file in one transaction. Bad rows are set aside, and the rest go in.
    trigger:
      queue:
        connector: exchange
        name: prices
        pattern: "*.csv"
        # Every two seconds, to try it out. Each night at two is "0 2 * * *".
        poll: "*/2 * * * * *"
        archive: imported
    steps:
      - id: rows
        split:
          over: ${request.body}
          as: row
          # Also lets a row with too few or too many fields fail by itself.
          streaming: true
          maxFailures: 100
          steps:
            - call:
                flow: savePrice
                with:
                  sku: ${row.sku}
                  price: ${row.price}

      - description: A fault of the database is not a bad row. The whole file runs again.
        when: some(rows.failures, bad => bad.error.kind != "params")
        stop: { error: NOT_SAVED, status: 502 }

      - when: length(rows.failures) > 0
        publish:
          connector: exchange
          queue: rejects
          fileName: ${request.fileName}
          contentType: text/csv
          body: "${map(rows.failures, bad => ({ line: bad.index + 2, sku: bad.item.sku, reason: bad.error.message }))}"

      - log: Imported ${request.fileName}, less ${length(rows.failures)} of its rows

  savePrice:
    params:
      sku: { type: text, minLength: 1 }
      price: { type: number, min: 0 }
    steps:
      - id: save
        sql: >-
          insert into prices (sku, price) values (${sku}, ${text(price)})
          on conflict (sku) do update set price = excluded.price

  listPrices:
    trigger:
      http: { method: GET, path: /prices }
    steps:
      - sql: select sku, price from prices order by sku
    response:
      body: ${last.rows}
