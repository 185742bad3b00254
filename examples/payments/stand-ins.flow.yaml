# These play the bank, so that the project runs by itself.
# Delete this file once millrace.yaml points at a real one.
connectors:
  standIns: { type: listener, port: 9001 }

flows:
  tokenStandIn:
    trigger:
      http: { connector: standIns, method: POST, path: /token }
    response:
      body:
        access_token: ${uuid()}
        token_type: Bearer
        expires_in: 3600

  chargeStandIn:
    trigger:
      http: { connector: standIns, method: POST, path: /charges }
    params:
      amount: number
    steps:
      - when: amount > 500
        stop: { error: OVER_LIMIT, status: 402 }
      - when: amount == 13
        wait: 3s
    response:
      body:
        approval: ${uuid()}

  reversalStandIn:
    trigger:
      http: { connector: standIns, method: PUT, path: "/reversals/{reference}" }
