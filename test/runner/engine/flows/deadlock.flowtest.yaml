x-left: &left { at: left, crosses: true }
x-right: &right { at: right, crosses: true }

tests:
  the call that would wait for ever fails, and the others go on:
    flow: crowd
    request: { body: { starts: [*left, *right, *right] } }
    expect: { body: [UNAVAILABLE], elapsed: 5s }

  flows that call each other wait while a place can still come free:
    flow: crowd
    request: { body: { starts: [*left, *right, { at: right }] } }
    expect: { body: [], elapsed: 5s }
