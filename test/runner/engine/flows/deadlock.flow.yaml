flows:
  crowd:
    trigger: { http: { path: /crowd } }
    params: { starts: list }
    steps:
      - split:
          over: ${starts}
          parallel: true
          maxFailures: all
          steps:
            - { when: item.at == "left", call: { flow: left, with: { crosses: '${item.crosses}' } } }
            - { when: item.at == "right", call: { flow: right, with: { crosses: '${item.crosses}' } } }
    response: { body: '${map(last.failures, each => each.error.code)}' }

  left:
    concurrency: 1
    params: { crosses: { type: boolean, default: false } }
    steps:
      - wait: 1s
      - { when: crosses, call: { flow: right, with: { crosses: false } } }

  right:
    concurrency: 2
    params: { crosses: { type: boolean, default: false } }
    steps:
      - wait: 2s
      - { when: crosses, call: between }

  between:
    steps:
      - goto: left
