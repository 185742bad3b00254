tests:
  a retry of a step that sends `last` sends the same request, not the answer:
    flow: forward
    mocks:
      fetch: { body: { id: 7 } }
      pass: [{ status: 500, body: { oops: true } }, { body: { busy: true } }, { status: 200 }]
    expect:
      sent: { pass: [{ body: { id: 7 } }, { body: { id: 7 } }, { body: { id: 7 } }] }

  a failed attempt leaves the step's params as they were, so the same page is asked for again:
    flow: paging
    mocks:
      page: [{ body: { next: b } }, { status: 429 }, { fail: connection }, { body: {} }]
    expect:
      sent:
        page:
          - query: { cursor: null }
          - query: { cursor: b }
          - query: { cursor: b }
          - query: { cursor: b }

  a refused connection has sent nothing:
    flow: retried
    mocks: { charge: { fail: connection } }
    expect: { body: { sent: false } }

  a lost connection may have sent the request:
    flow: retried
    mocks: { charge: { fail: connection, sent: true } }
    expect: { body: { sent: true } }

  a refused retry does not hide that an earlier attempt was sent:
    flow: retried
    mocks: { charge: [{ fail: timeout }, { fail: connection }] }
    expect: { body: { sent: true } }

  a fault in the set of a step with handlers comes after the request was sent:
    flow: retried
    mocks: { charge: { body: {} } }
    expect: { error: INTERNAL_ERROR, body: { sent: true } }

  a fault in the set of a step without handlers does too:
    flow: unhandled
    mocks: { charge: { body: {} } }
    expect: { error: INTERNAL_ERROR, body: { sent: true } }

  a group has sent something if any of its steps has:
    flow: grouped
    mocks: { charge: { status: 200 }, notify: { fail: connection } }
    expect: { error: DOWNSTREAM_ERROR, calls: { charge: 1 } }

  a group whose first call is refused is safe to retry:
    flow: grouped
    mocks: { charge: [{ fail: connection }, { status: 200 }], notify: { status: 200 } }
    expect: { status: 204, calls: { charge: 2 } }

  a stop before any call has sent nothing:
    flow: stopped
    request: { body: { early: true } }
    expect: { body: { sent: false } }

  a stop after a call has:
    flow: stopped
    request: { body: { early: false } }
    mocks: { charge: { status: 200 } }
    expect: { body: { sent: true } }

  a stop in a handler keeps the cause for the log:
    flow: renamed
    mocks: { charge: { fail: timeout } }
    expect:
      body:
        message: The request could not be completed.
        detail: 'The request could not be completed. (after TIMEOUT: It took longer than 2s.)'

  a secret param of a failed answer is masked:
    flow: signsIn
    mocks: { login: { status: 500, body: { session: abc123 } } }
    expect: { body: { isShown: false } }
