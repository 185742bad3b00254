flows:
  load:
    trigger: { queue: { name: files, contentType: text/csv } }
    steps:
      - id: rows
        split:
          over: ${request.body}
          streaming: true
          maxFailures: all
          steps:
            - publish: { queue: good, body: '${item.a}' }
      - publish:
          queue: rejects
          body: '${map(rows.failures, bad => [bad.index, bad.item, bad.error.kind, bad.error.message])}'

  strict:
    trigger: { http: { path: /strict, contentType: text/csv } }
    steps:
      - split: { over: '${request.body}', streaming: true, steps: [publish: { queue: good, body: '${item.a}' }] }

  counting:
    trigger: { queue: { name: counted, contentType: text/csv } }
    steps:
      - split: { over: '${request.body}', streaming: true, maxFailures: all, steps: [log: '${item.a}'] }
      - log: ${length(request.body)} rows
