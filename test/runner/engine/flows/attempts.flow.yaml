# What one attempt of a step leaves for the next, and for those who handle its failure.
connectors:
  bank: { type: http, url: 'http://127.0.0.1:9' }

flows:
  forward:
    steps:
      - { id: fetch, http: { connector: bank } }
      - id: pass
        http: { connector: bank, body: '${last.body}' }
        handlers:
          - { status: 500, retry: { count: 1 } }
          - { when: pass.body.busy, retry: { count: 1 } }

  paging:
    set: { cursor: null }
    steps:
      - id: page
        http: { connector: bank, query: { cursor: '${cursor}' } }
        params:
          cursor: { type: text, path: next, optional: true }
        handlers:
          - { on: error, retry: { count: 2 } }
      - { when: cursor != null, goto: page }

  retried:
    steps:
      - id: charge
        http: { connector: bank, method: POST }
        set: { total: '${charge.body.amount + 1}' }
        handlers:
          - { on: timeout, retry: { count: 1 } }
          - { status: 402, stop: { error: DECLINED } }
    response: &sent
      error: { body: { sent: '${error.sent}' } }

  unhandled:
    steps:
      - id: charge
        http: { connector: bank, method: POST }
        set: { total: '${charge.body.amount + 1}' }
    response: *sent

  grouped:
    steps:
      - steps:
          - { id: charge, http: { connector: bank, method: POST } }
          - { id: notify, http: { connector: bank, method: POST } }
        handlers:
          - { on: connection, when: error.sent == false, retry: { count: 1 } }

  stopped:
    params: { early: boolean }
    steps:
      - { when: early, stop: { error: EARLY } }
      - split: { over: [1], steps: [{ id: charge, http: { connector: bank, method: POST } }] }
      - stop: { error: LATE }
    response: *sent

  signsIn:
    steps:
      - id: login
        http: { connector: bank, method: POST }
        params:
          session: { type: text, secret: true }
    response:
      error: { body: { isShown: "${contains(error.detail, 'abc123')}" } }

  renamed:
    steps:
      - id: charge
        http: { connector: bank, method: POST }
        timeout: 2s
        handlers:
          - { on: timeout, stop: { error: UNKNOWN, status: 504 } }
    response:
      error: { body: { message: '${error.message}', detail: '${error.detail}' } }
