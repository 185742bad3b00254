flows:
  ringUp:
    description: Stores a sale on the till. The diagram takes it from there.
    trigger:
      http: { method: POST, path: /till/sales }
    params:
      receipt: text
      total: number
    steps:
      - publish: { output: Till.Sales }
    response:
      status: 202
      body:
        accepted: ${receipt}

  takePrice:
    trigger:
      input:
        application: Till
        name: Prices
        variables: { storeId: S01 }
    params:
      sku: text
      price: number
    steps:
      - sql: insert or replace into prices values (${sku}, ${text(price)})
