flows:
  bookTransfer:
    description: Books a transfer whole or not at all. A queue flow is always in a transaction.
    trigger:
      queue:
        name: transfers
        redelivery: { count: 3, delay: 1s, backoff: 2 }
        deadLetter: transfers.rejected
    params:
      id: text
      payer: text
      payee: text
      cents: { type: integer, min: 1 }
    steps:
      # Delivery is at least once. Recording the id in the same commit makes a repeat harmless.
      - id: record
        sql: insert into transfers (id) values (${id}) on conflict do nothing
        handlers:
          - when: record.count == 0
            stop: success

      - id: credit
        sql: update accounts set cents = cents + ${cents} where name = ${payee}

      - id: debit
        sql: update accounts set cents = cents - ${cents} where name = ${payer}
        handlers:
          - on: constraint
            stop: { error: INSUFFICIENT_FUNDS, message: The payer has too little., redeliver: false }
          - when: credit.count + debit.count < 2
            stop: { error: UNKNOWN_ACCOUNT, message: One of the accounts does not exist., redeliver: false }

      # Held back until the database has committed.
      - publish: { queue: transfers.booked }
