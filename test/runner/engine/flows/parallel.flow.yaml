connectors:
  shop: { type: http, url: "http://127.0.0.1:9" }

flows:
  tolerant:
    trigger: { http: { path: /tolerant } }
    transaction: always-begin
    set: { outer: kept }
    steps:
      - id: each
        split:
          over: ${request.body}
          maxFailures: 1
          steps:
            - set: { outer: changed }
            - publish: { queue: items, body: "${item}" }
            - { when: item == "skip", stop: success }
            - { when: 'startsWith(item, "bad")', stop: { error: "BAD_${index}" } }
          collect: ${upper(item)}
    response:
      body:
        results: ${each.results}
        failed: ${map(each.failures, f => [f.index, f.item, f.error.code])}
        outer: ${outer}

  stopping:
    trigger: { http: { path: /stopping } }
    steps:
      - split:
          over: [1, 2, 3, 4, 5]
          parallel: 2
          stopOnError: true
          steps:
            - id: price
              http: { connector: shop, path: "/${item}" }

  lines:
    trigger: { http: { path: /lines } }
    params:
      lines: { type: list, path: order.line }
    steps:
      - id: each
        split: { over: "${lines}", collect: "${item}" }
    response: { body: "${each.results}" }

  gather:
    trigger: { http: { path: /gather } }
    transaction: always-begin
    set: { winner: none }
    steps:
      - id: all
        fanOut:
          proceedAfter: 5s
          branches:
            - id: slow
              steps:
                - publish: { queue: asked, body: slow }
                - id: first
                  http: { connector: shop, path: /first }
              set: { winner: first, fromFirst: true }
            - id: second
              http: { connector: shop, path: /second }
              set: { sawFirst: "${winner}", winner: none }
    response:
      body: { winner: "${winner}", fromFirst: "${fromFirst}", saw: "${sawFirst}", second: "${second.status}", unfinished: "${all.unfinished}" }
