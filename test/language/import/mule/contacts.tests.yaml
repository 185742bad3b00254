tests:
  commits when both systems take the contact:
    flow: acquireContact
    request: { body: { name: Ann } }
    mocks:
      crm: { body: { id: 1 } }
      salesforce: { body: { id: 2 } }
    expect:
      status: 200
      sent:
        crm: [{ method: POST, path: /crm/contacts, body: { name: Ann } }]
      queues:
        contact.audit: [{ name: Ann }]
        contact.done: [[{ id: 1 }, { id: 2 }]]
        contact.dead: []

  rolls back, and commits once when a redelivery succeeds:
    flow: synchronizeContact
    request: { body: { name: Ann } }
    mocks:
      crm: [{ status: 503 }, { fail: connection }, { body: { id: 1 } }]
      salesforce: { body: { id: 2 } }
    expect:
      calls: { crm: 3, salesforce: 3 }
      queues:
        contact.audit: [{ name: Ann }]
        contact.done: [[{ id: 1 }, { id: 2 }]]
        contact.dead: []

  runs three times for two redeliveries, and then dead-letters:
    flow: synchronizeContact
    request: { body: { name: Ann } }
    mocks:
      crm: { status: 503 }
      salesforce: { body: { id: 2 } }
    expect:
      calls: { crm: 3 }
      queues:
        contact.audit: []
        contact.done: []
        contact.dead: [{ name: Ann }]
