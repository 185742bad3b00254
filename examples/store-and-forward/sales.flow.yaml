flows:
  storeSale:
    description: Takes a sale whether or not head office can be reached.
    trigger:
      http: { method: POST, path: /sales }
    params:
      id: text
    steps:
      - publish: { queue: sales.outbox }
    response:
      status: 202
      body:
        stored: ${id}

  forwardSale:
    description: Sends the sales on in order, and waits out an outage of any length.
    trigger:
      queue:
        name: sales.outbox
        ordered: true
        redelivery: { count: forever, delay: 1s, backoff: 2, maxDelay: 1m }
    params:
      id: text
    steps:
      - id: forward
        http:
          connector: headOffice
          method: PUT
          path: /sales/${id}
          body: ${request.bytes}
        handlers:
          # A sale that will never be taken must not hold up those behind it.
          - status: [400, 422]
            stop: { error: REFUSED, message: Head office refused the sale., redeliver: false }
