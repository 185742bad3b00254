tests:
  a called flow has its own variables, with params from with or by name:
    flow: caller
    request: { body: { other: 0.1 } }
    expect:
      body: { same: 10 EUR, given: 0.2 GBP, private: mine, refused: null }

  a stop in a called flow fails the call, and keeps its code and status:
    flow: caller
    request: { body: { other: 101 } }
    expect: { bodyIncludes: { refused: TOO_MUCH } }

  a call never reads params from the request:
    flow: callsWithNothing
    request: { body: { amount: 1 } }
    expect: { error: INVALID_REQUEST }

  after goto, params come from variables, then from the request:
    flow: front
    request: { body: { amount: 2, currency: USD } }
    expect: { body: 4 ZAR, queues: { seen: [front] } }

  a failure after goto rolls back what came before:
    flow: front
    request: { body: { amount: 200 } }
    expect: { error: TOO_MUCH, queues: { seen: [] } }

  calls nest a hundred deep:
    flow: deep
    request: { body: { left: 100 } }
    expect: { status: 204 }

  calls nest no deeper:
    flow: deep
    request: { body: { left: 101 } }
    expect: { error: INTERNAL_ERROR }

  a loop of many jumps runs in constant space:
    flow: spin
    request: { body: { turns: 50000 } }
    expect: { body: "true" }

  the cache takes computed keys, removes on null and expires:
    flow: remember
    request: { body: { code: EUR } }
    expect:
      body: '{"early":{"rate:EUR":1.10},"late":null}'

  a throttle makes the excess wait:
    flow: crowd
    request: { body: { at: throttled } }
    expect: { body: [], elapsed: 2s }

  a throttle can reject the excess:
    flow: crowd
    request: { body: { at: rejecting } }
    expect: { body: [TOO_MANY_REQUESTS, TOO_MANY_REQUESTS, TOO_MANY_REQUESTS], elapsed: 0 }

  concurrency caps the runs in flight:
    flow: crowd
    request: { body: { at: narrow } }
    expect: { body: [], elapsed: 3s }
