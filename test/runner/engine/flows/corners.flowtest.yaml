x-rows: &rows { query: select n from t order by n }

tests:
  a handover stays in the message's transaction:
    flow: handsOver
    request: { body: { n: 2 } }
    expect: { sql: { <<: *rows, rows: [{ n: 1 }, { n: 2 }] }, queues: { out: [first, second] } }

  a failure after a handover undoes both flows, and onError's work stays:
    flow: handsOver
    request: { body: { n: 1 } }
    expect: { sql: { <<: *rows, rows: [{ n: 99 }] }, queues: { out: [], hand.dlq: [{ n: 1 }] } }

  a called flow may stand outside its caller's transaction, or have its own:
    flow: handsToOwn
    expect: { queues: { out: [none, own] } }

  a flow that must join fails where no transaction is open:
    flow: callsJoiner
    expect: { error: INTERNAL_ERROR, queues: { out: [] } }

  a flow's concurrency holds for those that hand over to it:
    flow: crowd
    expect: { elapsed: 3s }

  flows that hand over to each other do not wait for themselves:
    flow: bounce
    request: { body: { n: 3 } }
    expect: { status: 204 }

  a group's retry undoes its SQL and its sends:
    flow: groupRetry
    mocks: { ask: [{ status: 503 }, { status: 200 }] }
    expect: { sql: { <<: *rows, rows: [{ n: 1 }] }, queues: { out: [try 1] } }

  a handler's steps run after the undoing, in the transaction:
    flow: groupRetry
    mocks: { ask: { status: 503 } }
    expect: { calls: { ask: 3 }, sql: { <<: *rows, rows: [{ n: 2 }] }, queues: { out: [] } }

  parallel items that are tolerated leave nothing behind, through a call too:
    flow: items
    expect: { sql: { <<: *rows, rows: [{ n: 1 }, { n: 2 }] }, queues: { out: [item 1, item 2] } }

  a branch that is cut short leaves nothing behind:
    flow: branches
    expect: { body: [slow], sql: { <<: *rows, rows: [{ n: 1 }, { n: 3 }] }, queues: { out: [quick] } }

  a group's timeout undoes its work:
    flow: cutShort
    expect: { sql: { <<: *rows, rows: [{ n: 2 }] }, queues: { out: [] }, elapsed: 1s }

  an async write waits for its run's transaction, and outlives the rollback:
    flow: beside
    expect: { sql: { <<: *rows, rows: [{ n: 2 }] } }

  a recovered message is acknowledged, and its key is recorded:
    flow: recovers
    requests: [{ body: a }, { body: b }]
    expect: { calls: { work: 1 }, queues: { out: [kept], recovers.dlq: [] } }

  a called flow that recovers undoes only its own work, and its response's handlers run:
    flow: callsRecovering
    expect: { body: { mood: fine }, queues: { out: [caller] } }

  a run that would wait for itself fails at once:
    flow: ownInOwn
    expect: { error: DOWNSTREAM_ERROR, elapsed: 0, sql: { <<: *rows, rows: [] } }

  a response that fails undoes the run:
    flow: badResponse
    request: { body: { n: x } }
    expect: { error: INTERNAL_ERROR, sql: { <<: *rows, rows: [] }, queues: { out: [] } }

  a request in a transaction gets the refusal of the flow that was handed to:
    flow: asks
    expect: { body: TAKEN }

  a dead letter's reason holds no secret:
    flow: leaks
    env: { API_TOKEN: tok-123456 }
    request: { body: { pin: '8642' } }
    expect: { queues: { out: ['BAD: Wrong *** or ***'] } }

  a failed run records no key, and a redelivered one does:
    flow: failsOnce
    requests: [{ body: { id: A } }, { body: { id: A } }]
    expect: { queues: { out: [A 2] } }

  a stop with success commits the transaction that it leaves:
    flow: stopsInOwn
    expect: { sql: { <<: *rows, rows: [{ n: 1 }] }, queues: { out: [sent] } }

  one more than may wait on a throttle is refused:
    flow: floods
    expect: { body: [[10001, TOO_MANY_REQUESTS]] }

  a CSV file that is read line by line loses only its short row:
    flow: ragged
    request: { fileName: prices.csv, body: "sku,price\r\nA\r\nB,2.50\r\n" }
    expect: { queues: { out: [{ sku: B, price: "2.50" }] } }

  a reply's bytes go on as they came:
    flow: passesAnswerOn
    expect:
      headers: { content-type: text/xml }
      body: '<m:price xmlns:m="urn:shop">10.50</m:price>'
