constants:
  limit: 10
  doubled: ${limit * 2}

flows:
  typed:
    trigger: { http: { method: POST, path: "/typed/{account}" } }
    params:
      account: integer
      count: { type: integer, min: 1, max: 5 }
      code: { type: text, pattern: "^[0-9]+$", minLength: 3 }
      store: { type: text, from: query, optional: true }
      trace: { type: text, from: header, path: X-Trace, default: "none of ${doubled}" }
      codes: { type: list, path: "report[].line.code" }
    response:
      body: ["${account}", "${count}", "${code}", "${store}", "${trace}", "${codes}"]

  echo:
    trigger: { http: { path: /echo } }
    response:
      headers: { X-Name: "${request.body.name}", X-Missing: "${request.body.missing}" }
      body: { "2": "${request.body.name}", "1": "$${kept}", price: 10.50, "${request.body.key}": true }

  respelled:
    trigger: { http: { path: /respelled } }
    params:
      pin: { type: integer, secret: true }
    steps:
      - steps: [stop: { error: REFUSED, message: 'Not ${pin}' }]
        handlers: [{ on: stop, set: { logged: '${error.detail}' } }]
