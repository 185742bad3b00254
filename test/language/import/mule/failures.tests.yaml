tests:
  takes the lowest count, and the waits of the redelivery policy:
    flow: byPolicy
    request: { body: A1 }
    expect:
      elapsed: 13s
      queues: { byPolicy.dlq: [A1] }

  a catch commits what was sent before the failure:
    flow: caught
    request: { body: not JSON }
    expect:
      queues: { seen: [not JSON], errors: [not JSON], caught.dlq: [] }

  a catch sees the payload as it was at the failure, and a repeat is filtered out:
    flow: thrown
    requests: [{ body: A1 }, { body: A1 }]
    expect:
      queues: { seen: [A1], errors: [A1 changed], thrown.dlq: [] }

  first-successful gives each route the same message:
    flow: fallingBack
    request: { body: A1 }
    expect: { body: A1 echoed }

  a choice of strategies catches one failure:
    flow: mixed
    request: { body: A1 }
    mocks: { pay: { status: 400 } }
    expect:
      calls: { pay: 1 }
      queues: { seen: [A1], errors: [Refused] }

  and rolls another back:
    flow: mixed
    request: { body: A1 }
    mocks: { pay: { fail: connection } }
    expect:
      calls: { pay: 2 }
      queues: { seen: [], errors: [Gave up on A1], mixed.dlq: [] }

  keeps a message that the original only logs:
    flow: onlyLogged
    request: { body: A1 }
    mocks: { post: { status: 500 } }
    expect:
      calls: { post: 1 }
      queues: { onlyLogged.dlq: [A1] }

  until-successful sends the same message each time:
    flow: insisting
    mocks: { ask: [{ status: 500 }, { status: 202, body: Wait }, { body: Yes }] }
    expect:
      body: Yes
      elapsed: 1s
      sent: { ask: [{ body: ask! }, { body: ask! }, { body: ask! }] }

  a catch answers the caller:
    flow: insisting
    mocks: { ask: { status: 500 } }
    expect: { status: 503, body: Try later, calls: { ask: 3 } }

  until-successful uses its own dead-letter queue:
    flow: parking
    request: { body: A1 }
    mocks: { park: { status: 500 } }
    expect:
      calls: { park: 2 }
      queues: { parked: [A1], parking.dlq: [] }

  a transactional scope undoes only what joined it:
    flow: scoped
    request: { body: A1 }
    expect:
      error: OUT_OF_STOCK_EXCEPTION
      queues: { before: [A1], inside: [], outside: [A1] }
