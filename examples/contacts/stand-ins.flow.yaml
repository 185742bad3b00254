# These play the two back ends, so that the project runs by itself.
# Delete this file once millrace.yaml points at real ones.
connectors:
  standIns: { type: listener, port: 9001 }

flows:
  crmStandIn:
    trigger:
      http: { connector: standIns, method: PUT, path: "/crm/contacts/{reference}" }
    response:
      body:
        customerNumber: C-${substring(reference, 0, 8)}

  mailingListStandIn:
    trigger:
      http: { connector: standIns, method: PUT, path: "/mailing-list/members/{reference}" }
    params:
      email: { type: text, pattern: ".+@.+" }
    steps:
      - log: Member ${reference} is ${email}
