flows:
  announce:
    trigger:
      http: { method: POST, path: '/announce/{topic}' }
    steps:
      - publish: { topic: '${topic}' }

  oneWord:
    trigger:
      topic:
        name: sale.*
        redelivery: { count: 1, delay: 50ms }
    steps:
      - when: request.attempt == 1 && request.body.isFlaky
        stop: { error: NOT_YET }
      - publish: { queue: topic.one, body: ["${request.headers['millrace-topic']}", '${request.attempt}'] }

  anyWords:
    trigger:
      topic: { name: 'sale.#', subscription: everything }
    steps:
      - publish: { queue: topic.any, body: ["${request.headers['millrace-topic']}", '${request.attempt}'] }

  filtered:
    trigger:
      topic:
        name: 'sale.#.refund'
        filter: amount > 100
    params:
      amount: number
    steps:
      - publish: { queue: topic.filtered, body: ['${amount}'] }
