flows:
  checkout:
    description: Prices each line of an order, then charges the total.
    trigger:
      http: { method: POST, path: /checkouts }
    params:
      orderId: text
      lines: { type: list, minLength: 1 }
    steps:
      - id: pricing
        split:
          over: ${lines}
          as: line
          parallel: 4
          steps:
            - call:
                flow: priceLine
                with:
                  sku: ${line.sku}
                  quantity: ${line.quantity}
        set:
          total: ${sum(pricing.results)}

      - id: charge
        http:
          connector: bank
          path: /charges
          # The key lets the bank tell a retry from a second payment.
          headers:
            Idempotency-Key: ${orderId}
          body:
            amount: ${total}
        timeout: 5s
        params:
          receipt: text
        handlers:
          - status: 503
            retry: { count: 3, delay: 1s, backoff: 2 }
          - on: timeout
            retry: { count: 1 }
          - status: 402
            stop: { error: DECLINED, status: 402, message: The bank declined the payment. }
    response:
      status: 201
      body:
        orderId: ${orderId}
        total: ${total}
        receipt: ${receipt}

  priceLine:
    params:
      sku: text
      quantity: { type: integer, min: 1 }
    steps:
      - id: lookUp
        http:
          connector: warehouse
          path: /products/${sku}
        params:
          price: number
        handlers:
          - status: 404
            stop:
              error: UNKNOWN_PRODUCT
              message: There is no product ${sku}.
    response:
      body: ${price * quantity}
