paramSets:
  money:
    amount: { type: number, min: 0 }
    currency: { type: text, default: EUR }

flows:
  caller:
    trigger: { http: { path: /caller } }
    set: { amount: 5, private: mine }
    steps:
      - id: same
        call: double
      - id: given
        call: { flow: double, with: { amount: "${request.body.other}", currency: GBP } }
        handlers:
          - on: stop
            status: 409
            set: { refused: "${error.code}" }
    response:
      body: { same: "${same.body}", given: "${given.body}", private: "${private}", refused: "${refused}" }

  double:
    use: [money]
    set: { private: theirs }
    steps:
      - when: amount > 100
        stop: { error: TOO_MUCH, status: 409 }
    response:
      body: ${amount * 2} ${currency}

  callsWithNothing:
    trigger: { http: { path: /nothing } }
    steps:
      - call: { flow: double, with: { amount: null } }

  front:
    trigger: { http: { path: /front } }
    transaction: always-begin
    set: { currency: ZAR }
    steps:
      - publish: { queue: seen, body: front }
      - goto: double

  deep:
    trigger: { http: { path: /deep } }
    params: { left: integer }
    concurrency: 1
    steps:
      - when: left > 0
        call: { flow: deep, with: { left: "${left - 1}" } }

  spin:
    trigger: { http: { path: /spin } }
    params: { turns: integer }
    steps:
      - id: turn
        set: { turns: "${turns - 1}" }
      - choose:
          - when: turns > 0
            steps: [{ goto: turn }]
          - steps: [{ set: { done: true } }]
    response: { body: "${done}" }

  remember:
    trigger: { http: { path: /remember } }
    steps:
      - cache: { "rate:${request.body.code}": 1.10, gone: 1 }
        ttl: 1m
      - cache: { gone: null }
      - set: { early: "${cache}" }
      - wait: 1m
    response:
      body: { early: "${early}", late: "${cache['rate:EUR']}" }

  throttled:
    throttle: { requests: 2, per: 1s }
  rejecting:
    throttle: { requests: 2, per: 1s, excess: reject }
  narrow:
    concurrency: 2
    steps: [{ wait: 1s }]
  crowd:
    trigger: { http: { path: /crowd } }
    params: { at: text }
    steps:
      - id: all
        split:
          over: [1, 2, 3, 4, 5]
          parallel: true
          maxFailures: all
          steps:
            - { when: at == "throttled", call: throttled }
            - { when: at == "rejecting", call: rejecting }
            - { when: at == "narrow", call: narrow }
    response:
      body: ${map(all.failures, each => each.error.code)}
