name: payments

auth:
  bankLogin:
    type: oauth2
    tokenUrl: ${bankUrl}/token
    clientId: shop
    clientSecret: ${env.BANK_SECRET ?? "for the stand-in"}

constants:
  # This points at the flows in stand-ins.flow.yaml. Put your own bank here.
  bankUrl: http://127.0.0.1:9001

connectors:
  bank: { type: http, url: "${bankUrl}", auth: bankLogin }
