tests:
  values are converted when nothing is lost:
    flow: typed
    request:
      path: { account: "42" }
      query: { store: "007" }
      body: { count: "5", code: 500, report: [{ line: { code: a } }, { line: { code: b } }] }
    expect:
      body: '[42,5,"500","007","none of 20",["a","b"]]'

  a header is read in any letter case:
    flow: typed
    request: { path: { account: "1" }, headers: { x-trace: t1 }, body: { count: 1, code: "123" } }
    expect:
      body: [1, 1, "123", null, t1, []]

  every bad param is named:
    flow: typed
    request: { path: { account: x }, body: { count: 6 } }
    expect:
      body:
        error:
          code: INVALID_REQUEST
          message: account (path account) must be a whole number; count must be at most 5; code is required.

  keys keep their order and numbers their spelling:
    flow: echo
    request: { body: { name: Zoë, key: __proto__ } }
    expect:
      body: '{"2":"Zoë","1":"${kept}","price":10.50,"__proto__":true}'

  a value cannot add a header:
    flow: echo
    request: { body: { name: "a\r\nSet-Cookie: b", key: k } }
    expect: { error: INTERNAL_ERROR }

  a secret is masked as its type spells it:
    flow: respelled
    request: { body: { pin: '+4821' } }
    expect: { variables: { logged: Not *** } }
