# These play the warehouse and the bank, so that the project runs by itself.
# Delete this file once millrace.yaml points at real ones.
connectors:
  standIns: { type: listener, port: 9001 }

constants:
  prices: { TEA: 3.10, MUG: 8.95, URN: 240.00 }

flows:
  warehouseStandIn:
    trigger:
      http: { connector: standIns, method: GET, path: "/warehouse/products/{sku}" }
    steps:
      - when: prices[sku] == null
        stop: { error: NOT_FOUND, status: 404 }
    response:
      body:
        price: ${prices[sku]}

  bankStandIn:
    trigger:
      http: { connector: standIns, method: POST, path: /bank/charges }
    params:
      amount: number
    steps:
      - when: amount > 500
        stop: { error: OVER_LIMIT, status: 402 }
    response:
      body:
        receipt: ${uuid()}
