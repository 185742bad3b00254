flows:
  acceptHook:
    description: Answers at once, since senders do not wait for long.
    trigger:
      http: { method: POST, path: /hooks/crm }
    set:
      signature: ${hmac("sha256", env.WEBHOOK_SECRET, request.bytes)}
    handlers:
      - when: '!secureEquals(request.headers["X-Signature"], signature)'
        stop: { error: BAD_SIGNATURE, status: 401 }
    steps:
      - publish: { queue: crm.changes }
    response:
      status: 202

  fetchChanges:
    description: Its sends are held until the last page is read, so a redelivery repeats no customer.
    trigger:
      queue:
        name: crm.changes
        dedupe: { key: "${id}" }
    params:
      id: text
      since: date
    steps:
      - id: page
        http:
          connector: crm
          path: /customers
          query:
            since: ${since}
            cursor: ${cursor}
        params:
          customers: list
          cursor: { type: text, path: next, optional: true }
        handlers:
          - status: 429
            retry:
              count: 5
              delay: ${page.headers["Retry-After"] ?? 1}s
      - split:
          over: ${customers}
          as: customer
          steps:
            - id: announce
              publish:
                queue: customers.changed
                body: ${customer}
      - when: cursor != null
        goto: page

  noteCustomer:
    trigger:
      queue: { name: customers.changed }
    steps:
      - log: Customer ${request.body.id} has changed
