connectors:
  db: { type: sqlite, init: create table if not exists seen (n integer) }
  other: { type: embedded }

flows:
  byDefault:
    trigger:
      queue: { name: failing }
    steps:
      - id: insert
        sql: insert into seen values (1)
      - stop: { error: ALWAYS }

  capped:
    trigger:
      queue:
        name: capped
        redelivery: { count: 3, delay: '${seconds * 1000}', backoff: 10, maxDelay: 1m }
    params:
      seconds: { type: integer, default: 2 }
    steps:
      - goto: failing

  failing:
    set: { unrelated: 1 }
    steps:
      - stop: { error: ALWAYS, message: '${unrelated}' }

  recovering:
    trigger:
      queue: { name: recovering }
    steps:
      - publish: { queue: undone }
      - publish: { queue: kept }
        transaction: none
      - stop: { error: ALWAYS }
    onError:
      - stop: success

  deduped:
    trigger:
      queue:
        name: deduped
        dedupe: { key: '${id}', for: 1h }
    params:
      id: { type: text, optional: true }
    steps:
      - id: note
        publish: { queue: noted }
    response:
      body: { first: '${request.body.n}' }

  askTwice:
    trigger:
      http: { method: POST, path: /twice }
    steps:
      - publish: { queue: deduped, reply: true, body: { id: a, n: 1 } }
      - wait: ${request.body.wait}
      - publish: { queue: deduped, reply: true, body: { id: a, n: 2 } }
    response:
      body: ${last.body}

  askNobody:
    trigger:
      http: { method: POST, path: /nobody }
    steps:
      - publish: { queue: unheard, reply: true }
        timeout: 5s

  later:
    trigger:
      http: { method: POST, path: /later }
    steps:
      - publish: { connector: other, queue: '${request.body.to}', delay: 1d }

  fromOther:
    trigger:
      queue: { connector: other, name: tomorrow }
    steps:
      - publish: { queue: arrived, body: '${request.receivedAt}' }

  readsDeadLetters:
    trigger:
      queue: { name: capped.dlq }
    steps:
      - publish:
          queue: reasons
          body: ['${request.attempt}', "${request.headers['millrace-attempts']}", "${request.headers['millrace-source']}"]
