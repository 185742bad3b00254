x-hook: &hook
  headers: { X-Signature: 5c899e30323368348f7dec901130b78a2998aeb21464ae8a2bad8aa6b2f0a322 }
  contentType: application/json
  body: '{"id":"E1","since":"2027-01-01"}'

tests:
  publishes the customers of every page, waiting when it is told to:
    flow: acceptHook
    env: { WEBHOOK_SECRET: try-me }
    request: *hook
    mocks:
      page:
        - body: { customers: [{ id: 1 }, { id: 2 }], next: b }
        - { status: 429, headers: { Retry-After: 30 } }
        - body: { customers: [{ id: 3 }] }
    expect:
      status: 202
      sent:
        page: [{ query: { cursor: null } }, { query: { cursor: b } }, { query: { cursor: b } }]
        announce: [{ body: { id: 1 } }, { body: { id: 2 } }, { body: { id: 3 } }]

  fetches once for a hook that comes twice:
    flow: acceptHook
    env: { WEBHOOK_SECRET: try-me }
    requests: [*hook, *hook]
    mocks:
      page: { body: { customers: [] } }
    expect: { calls: { page: 1 } }

  refuses a hook that was signed with another secret:
    flow: acceptHook
    env: { WEBHOOK_SECRET: another }
    request: *hook
    expect: { status: 401, calls: { page: 0 } }
