tests:
  a tolerated item leaves nothing behind, and stop ends just its item:
    flow: tolerant
    request: { body: [a, bad, skip] }
    expect:
      body: { results: [A, null, SKIP], failed: [[1, bad, BAD_1]], outer: kept }
      queues: { items: [a, skip] }

  past maxFailures the step fails with the first error:
    flow: tolerant
    request: { body: [a, bad, bad] }
    expect: { status: 422, error: BAD_1, queues: { items: [] } }

  a lone value runs once:
    flow: tolerant
    request: { body: one }
    expect: { bodyIncludes: { results: [ONE] } }

  stopOnError starts no more, and waits for those that have started:
    flow: stopping
    mocks:
      price: [{ delay: 3s }, { status: 500, delay: 1s }]
    expect: { status: 502, calls: { price: 2 }, elapsed: 3s }

  XML with no lines runs nothing:
    flow: lines
    request: { contentType: application/xml, body: <order/> }
    expect: { body: [] }

  XML with one line runs once:
    flow: lines
    request: { contentType: application/xml, body: <order><line>007</line></order> }
    expect: { body: ["007"] }

  XML with two lines runs twice:
    flow: lines
    request: { contentType: application/xml, body: <order><line>a</line><line>b</line></order> }
    expect: { body: [a, b] }

  JSON must hold a required list:
    flow: lines
    request: { body: { order: {} } }
    expect: { status: 400 }

  branches are merged in branch order, whichever ends first:
    flow: gather
    mocks: { first: { delay: 2s }, second: { status: 201, delay: 1s } }
    expect:
      body: { winner: none, fromFirst: true, saw: none, second: 201, unfinished: [] }
      queues: { asked: [slow] }
      elapsed: 2s

  proceedAfter cancels and undoes what is unfinished:
    flow: gather
    mocks: { first: { delay: 20s }, second: { status: 201 } }
    expect:
      body: { winner: none, fromFirst: null, saw: none, second: 201, unfinished: [slow] }
      queues: { asked: [] }
      elapsed: 5s
