tests:
  by default a message gets nine runs over about an hour, and each is rolled back:
    flow: byDefault
    request: { body: { n: 1 } }
    expect:
      calls: { insert: 9 }
      elapsed: 3280s
      sql: { query: select n from seen, rows: [] }
      queues: { failing: [], failing.dlq: [{ n: 1 }] }

  the delay reads params, grows to its cap, and a dead letter starts again at attempt 1:
    flow: capped
    request: { body: { seconds: 3 } }
    expect:
      elapsed: 93s
      queues: { reasons: [[1, '4', capped]] }

  onError can accept a message, whose held sends stay undone:
    flow: recovering
    request: { body: { n: 1 } }
    expect:
      elapsed: 0ms
      queues: { recovering: [], recovering.dlq: [], undone: [], kept: [{ n: 1 }] }

  a null dedupe key is an invalid request:
    flow: deduped
    request: { body: { n: 1 } }
    expect:
      error: INVALID_REQUEST
      queues: { deduped.dlq: [{ n: 1 }] }

  a duplicate request gets the first reply:
    flow: askTwice
    request: { body: { wait: 59m } }
    expect:
      body: { first: 1 }
      calls: { note: 1 }

  a dedupe key expires:
    flow: askTwice
    request: { body: { wait: 61m } }
    expect:
      body: { first: 2 }

  a request that no one answers times out:
    flow: askNobody
    request: { body: { n: 1 } }
    expect: { error: TIMEOUT, elapsed: 5s }

  a delayed message crosses to another connector when it is due:
    flow: later
    now: 2027-01-01T00:00:00Z
    request: { body: { to: tomorrow } }
    expect:
      queues: { arrived: ['2027-01-02T00:00:00.000Z'] }

  a queue with no name is refused:
    flow: later
    request: { body: { to: null } }
    expect: { error: INTERNAL_ERROR }
