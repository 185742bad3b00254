# Where transactions meet handlers, calls, handovers, items, branches and async steps.
connectors:
  back: { type: http, url: 'http://127.0.0.1:9' }
  db: { type: sqlite, init: create table if not exists t (n integer primary key) }

flows:
  handsOver:
    trigger: { queue: { name: hand, redelivery: { count: 0 } } }
    params: { n: integer }
    steps:
      - sql: insert into t values (1)
      - publish: { queue: out, body: first }
      - goto: takesOver
  takesOver:
    params: { n: integer }
    steps:
      - sql: insert into t values (${n})
      - publish: { queue: out, body: second }
    onError:
      - sql: insert into t values (99)

  handsToOwn:
    trigger: { queue: { name: own, redelivery: { count: 0 } } }
    steps:
      - call: alone
      - call: apart
      - stop: { error: NO }
  alone:
    transaction: none
    steps:
      - publish: { queue: out, body: none }
  apart:
    transaction: always-begin
    steps:
      - publish: { queue: out, body: own }

  callsJoiner:
    steps:
      - call: joiner
  joiner:
    transaction: always-join
    steps:
      - publish: { queue: out, body: joined }

  crowd:
    steps:
      - split: { over: [1, 2, 3], parallel: true, steps: [{ call: hop }] }
  hop:
    steps:
      - goto: narrow
  narrow:
    concurrency: 1
    steps:
      - wait: 1s

  bounce:
    concurrency: 1
    params: { n: integer }
    steps:
      - { when: n == 0, stop: success }
      - goto: bounceBack
  bounceBack:
    concurrency: 1
    params: { n: integer }
    set: { n: '${n - 1}' }
    steps:
      - goto: bounce

  groupRetry:
    trigger: { queue: { name: group } }
    steps:
      - steps:
          - sql: insert into t values (1)
          - publish: { queue: out, body: 'try ${retries}' }
          - { id: ask, http: { connector: back } }
        handlers:
          - { status: 503, retry: { count: 2 } }
          - on: status
            steps:
              - sql: insert into t values (2)

  items:
    trigger: { queue: { name: items } }
    steps:
      - split:
          over: [1, 2, 3, 2]
          parallel: true
          maxFailures: all
          steps:
            - publish: { queue: out, body: 'item ${item}' }
            - call: { flow: insert, with: { n: '${item}' } }
            - wait: ${index * 10}
            - { when: item == 3, stop: { error: THREE } }
  insert:
    params: { n: integer }
    steps:
      - sql: insert into t values (${n})

  branches:
    transaction: always-begin
    steps:
      - id: both
        fanOut:
          proceedAfter: 1s
          branches:
            - steps:
                - sql: insert into t values (1)
                - publish: { queue: out, body: quick }
            - id: slow
              steps:
                - sql: insert into t values (2)
                - publish: { queue: out, body: slow }
                - wait: 1h
      - sql: insert into t values (3)
    response: { body: '${both.unfinished}' }

  cutShort:
    transaction: always-begin
    steps:
      - timeout: 1s
        steps:
          - sql: insert into t values (1)
          - publish: { queue: out, body: late }
          - wait: 1h
        handlers:
          - { on: timeout, goto: after }
      - stop: { error: NOT_HERE }
      - { id: after, sql: insert into t values (2) }

  beside:
    trigger: { queue: { name: beside, redelivery: { count: 0 } } }
    steps:
      - sql: insert into t values (1)
      - { async: true, sql: insert into t values (2) }
      - wait: 1s
      - stop: { error: NO }

  recovers:
    trigger: { queue: { name: recovers, dedupe: { key: same } } }
    steps:
      - { id: work, publish: { queue: out, body: undone } }
      - stop: { error: NO }
    onError:
      - publish: { queue: out, body: kept }
      - stop: success

  callsRecovering:
    transaction: always-begin
    steps:
      - publish: { queue: out, body: caller }
      - { id: inner, call: recovering }
    response: { body: '${inner.body}' }
  recovering:
    steps:
      - publish: { queue: out, body: undone }
      - stop: { error: NO }
    onError:
      - stop: success
    response:
      handlers:
        - set: { mood: fine }
      body: { mood: '${mood}' }

  ownInOwn:
    transaction: always-begin
    steps:
      - sql: insert into t values (1)
      - { sql: insert into t values (2), transaction: always-begin }

  badResponse:
    transaction: always-begin
    params: { n: any }
    steps:
      - sql: insert into t values (1)
      - publish: { queue: out, body: never }
    response: { body: '${n + 1}' }

  passesAnswerOn:
    steps:
      - publish: { queue: quotes, reply: true, body: ask }
    response: { body: '${last.bytes}' }
  quotes:
    trigger: { queue: { name: quotes } }
    response: { contentType: text/xml, body: '<m:price xmlns:m="urn:shop">10.50</m:price>' }

  asks:
    transaction: always-begin
    steps:
      - id: answer
        publish: { queue: answers, reply: true, body: { n: 10.50 } }
        handlers:
          - { status: 409, set: { refused: '${answer.body.error.code}' } }
    response: { body: '${refused}' }
  answers:
    trigger: { queue: { name: answers } }
    steps:
      - goto: refuses
  refuses:
    steps:
      - stop: { error: TAKEN, status: 409, redeliver: false }

  leaks:
    trigger: { queue: { name: leaks, redelivery: { count: 0 } } }
    params:
      pin: { type: text, secret: true }
    steps:
      - stop: { error: BAD, message: 'Wrong ${pin} or ${env.API_TOKEN}' }
  readsDeadLetters:
    trigger: { queue: { name: leaks.dlq } }
    steps:
      - publish: { queue: out, body: "${request.headers['millrace-error']}" }

  failsOnce:
    trigger: { queue: { name: once, dedupe: { key: '${id}' }, redelivery: { count: 1 } } }
    params: { id: text }
    steps:
      - publish: { queue: out, body: '${id} ${request.attempt}' }
      - { when: '!request.lastAttempt', stop: { error: NOT_YET } }

  stopsInOwn:
    steps:
      - transaction: always-begin
        steps:
          - sql: insert into t values (1)
          - publish: { queue: out, body: sent }
          - { when: retries == 0, stop: success }
      - sql: insert into t values (2)

  floods:
    steps:
      - id: all
        split:
          over: ${range(0, 10002)}
          parallel: 10002
          maxFailures: all
          steps: [call: throttled]
    response: { body: "${map(all.failures, each => [each.index, each.error.code])}" }
  throttled:
    throttle: { requests: 1, per: 1s }

  ragged:
    trigger: { queue: { name: ragged, contentType: text/plain } }
    steps:
      - split:
          over: ${request.body}
          delimiter: "\n"
          skipFirst: true
          maxFailures: all
          steps:
            - publish:
                queue: out
                body: '${fromCsv(item, { header: false, columns: ["sku", "price"] })[0]}'
