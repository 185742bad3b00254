# The flows of the delivery contract. They run unchanged on every queue connector.
flows:
  accept:
    trigger:
      http: { method: POST, path: '/to/{queue}' }
    params:
      wait: { type: text, from: query, default: 0ms }
    steps:
      - publish:
          queue: ${queue}
          delay: ${wait}
          headers: { Tenant: 'é: a\new', destination: elsewhere, priority: high }
          correlationId: c-1
          key: k-1
          fileName: é.json
    response: { status: 202 }

  relay:
    trigger:
      queue: { name: relay.in, prefetch: 5 }
    steps:
      - publish: { queue: relay.out }

  describe:
    trigger:
      queue: { name: describe.in }
    steps:
      - publish:
          queue: describe.out
          body:
            body: ${request.body}
            headers: ['${request.headers.TENANT}', '${request.headers.destination}', '${request.headers.priority}']
            about: ['${request.correlationId}', '${request.key}', '${request.fileName}', '${request.attempt}']

  both:
    trigger:
      queue:
        name: both.in
        redelivery: { count: 2, delay: 100ms, backoff: 2 }
    params:
      n: integer
      failures: integer
      card: { type: text, secret: true, default: none of them }
    steps:
      - publish: { queue: both.a }
      - publish: { queue: both.b }
      - when: request.attempt <= failures
        stop: { error: DECLINED, message: 'Card ${card} was declined' }
    onError:
      - publish:
          queue: both.faults
          body: ['${n}', '${request.attempt}', '${request.lastAttempt}']

  inOrder:
    trigger:
      queue:
        name: ordered.in
        ordered: true
        redelivery: { count: 2, delay: 50ms }
    params:
      failures: integer
    steps:
      - when: request.attempt <= failures
        stop: { error: NOT_YET }
      - publish: { queue: ordered.out }

  unevenly:
    trigger:
      queue: { name: uneven.in }
    concurrency: 10
    params:
      n: integer
    steps:
      - wait: ${(10 - n % 10) * 5}
      - publish: { queue: uneven.out }

  once:
    trigger:
      queue:
        name: once.in
        dedupe: { key: '${key}' }
    concurrency: 5
    params:
      key: text
    steps:
      - wait: 20ms
      - publish: { queue: once.out }
