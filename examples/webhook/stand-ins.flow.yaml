# This plays the CRM, so that the project runs by itself.
# Delete this file once millrace.yaml points at a real one.
connectors:
  standIns: { type: listener, port: 9001 }

flows:
  customersStandIn:
    trigger:
      http: { connector: standIns, method: GET, path: /customers }
    params:
      cursor: { type: integer, from: query, default: 1 }
    response:
      body:
        customers: "${map(range(cursor, cursor + 2), id => ({ id }))}"
        next: "${cursor < 5 ? cursor + 2 : null}"
