tests:
  a body that comes whole has its bad rows set aside, as a streamed one has:
    flow: load
    request: &ragged { body: "a,b\n1,2\n3\n4,5,6\n7,8\n" }
    expect:
      queues:
        good: ['1', '7']
        rejects:
          - - [1, ['3'], params, 'Row 3 of the CSV has 1 field, but its columns call for 2.']
            - [2, ['4', '5', '6'], params, 'Row 4 of the CSV has 3 fields, but its columns call for 2.']

  a stray quote fails the whole body:
    flow: load
    request: { body: "a,b\n1,2\n3\n4\",5\n" }
    expect: { error: INVALID_REQUEST, queues: { good: [], rejects: [] } }

  a split that tolerates no failure runs no row:
    flow: strict
    request: *ragged
    expect: { error: INVALID_REQUEST, queues: { good: [] } }

  a body that something else reads must be sound:
    flow: counting
    request: *ragged
    expect: { error: INVALID_REQUEST }
