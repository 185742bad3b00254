flows:
  ask:
    trigger:
      http: { method: POST, path: /ask }
    steps:
      - id: asked
        publish: { queue: questions, reply: true }
        handlers:
          - status: 409
            stop: { error: PASSED_ON, status: 409, message: '${asked.body.error.code}' }
    response:
      body: ${asked.body}

  answer:
    trigger:
      queue: { name: questions }
    concurrency: 10
    params:
      n: integer
    steps:
      - when: n < 0
        stop: { error: NEGATIVE, status: 409, redeliver: false }
      - wait: ${(10 - n) * 5}
    response:
      body:
        square: ${n * n}
