x-contact: &contact
  body: { reference: R1, name: Example Stores, email: buying@example.com }

x-created: &created
  body: { customerNumber: C-1 }

tests:
  answers before the back ends do:
    flow: acceptContact
    request:
      contentType: application/soap+xml
      body: |
        <s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope">
          <s:Body><contact><name>Example Stores</name><email>buying@example.com</email></contact></s:Body>
        </s:Envelope>
    mocks:
      toCrm: { <<: *created, delay: 4s }
      toMailingList: { status: 204, delay: 3s }
    expect:
      status: 202
      elapsed: 0ms
      calls: { toCrm: 1, toMailingList: 1 }

  completes once, after an outage:
    flow: syncContact
    request: *contact
    mocks:
      toCrm: [{ fail: connection }, *created]
      toMailingList: { status: 204 }
    expect:
      elapsed: 2s
      queues:
        contacts.completed: [{ reference: R1, customerNumber: C-1 }]
        contacts.submitted.dlq: []

  dead-letters a refused address at once:
    flow: syncContact
    request: *contact
    mocks:
      toCrm: *created
      toMailingList: { status: 400 }
    expect:
      error: BAD_ADDRESS
      calls: { toMailingList: 1 }
      queues:
        contacts.completed: []
        contacts.submitted.dlq: [{ reference: R1, name: Example Stores, email: buying@example.com }]
