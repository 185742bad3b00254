flows:
  acceptContact:
    description: Answers only once the contact is safely on the queue.
    trigger:
      http: { method: POST, path: /contacts }
    params:
      name: { type: text, path: Envelope.Body.contact.name }
      email: { type: text, path: Envelope.Body.contact.email }
    set:
      reference: ${uuid()}
    steps:
      - publish:
          queue: contacts.submitted
          body:
            reference: ${reference}
            name: ${name}
            email: ${email}
    response:
      status: 202
      contentType: application/soap+xml
      body: >-
        <s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope">
        <s:Body><accepted reference="${reference}"/></s:Body>
        </s:Envelope>

  syncContact:
    description: Writes the contact to both systems at once, and reports when both have it.
    trigger:
      queue:
        name: contacts.submitted
        redelivery: { count: 2, delay: 2s }
    params:
      reference: text
    steps:
      # A redelivery repeats both calls. PUT makes that harmless.
      - fanOut:
          branches:
            - id: toCrm
              http:
                connector: crm
                method: PUT
                path: /contacts/${reference}
                body: ${request.body}
            - id: toMailingList
              http:
                connector: mailingList
                method: PUT
                path: /members/${reference}
                body: ${request.body}
              handlers:
                - status: 400
                  stop: { error: BAD_ADDRESS, message: The mailing list refused the address., redeliver: false }
      - publish:
          queue: contacts.completed
          body:
            reference: ${reference}
            customerNumber: ${toCrm.body.customerNumber}
