flows:
  pay:
    trigger:
      http:
        method: POST
        path: /payments
        dedupe: { key: "${reference}" }
    params:
      reference: { type: text, from: header, path: Idempotency-Key }
      card: { type: text, secret: true }
      amount: { type: number, min: 0.01 }
    steps:
      - id: charge
        http:
          connector: bank
          path: /charges
          headers:
            Idempotency-Key: ${reference}
          body:
            card: ${card}
            amount: ${amount}
        timeout: 2s
        params:
          approval: text
        handlers:
          - description: The bank is busy, and has taken nothing.
            status: 429, 503
            retry: { count: 2, delay: 500ms, backoff: 2 }
          - description: The request never left.
            on: connection
            when: error.sent == false
            retry: { count: 2, delay: 500ms }
          - status: 402
            stop: { error: DECLINED, status: 402 }
          - description: The bank may have taken the money.
            on: error
            when: error.sent
            goto: queueReversal
      - set:
          status: 201
          answer:
            approval: ${approval}
            amount: ${amount}
      - stop: success

      # This run succeeds too, so that a repeat of the request gets the same answer and charges nothing.
      - id: queueReversal
        publish:
          queue: payments.reverse
          body:
            reference: ${reference}
        set:
          status: 504
          answer:
            error:
              code: REVERSING
              message: The bank did not confirm the payment, so it is being reversed. Pay again with a new key.
    response:
      status: ${status}
      body: ${answer}

  reverse:
    description: The queue keeps a reversal, across restarts, until the bank has taken it.
    trigger:
      queue:
        name: payments.reverse
        redelivery: { count: forever, delay: 1s, backoff: 2, maxDelay: 5m }
    params:
      reference: text
    steps:
      - id: reversal
        http:
          connector: bank
          method: PUT
          path: /reversals/${reference}
      - log: Reversed ${reference}
