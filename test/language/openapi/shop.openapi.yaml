openapi: 3.0.3
info: { title: Corner Shop, version: "1" }
servers:
  - url: https://{region}.shop.example.com/v1
    variables: { region: { default: eu } }
security: [{ shop_key: [] }]
paths:
  /stores/{store-id}/orders:
    parameters:
      - { name: store-id, in: path, required: true, schema: { type: integer } }
    post:
      operationId: place-order
      summary: Places an order for ${customer}
      tags: [Orders]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Order" }
      responses:
        "201":
          description: Made
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Order" }
    get:
      tags: [Orders]
      security: []
      parameters:
        - { name: limit, in: query, schema: { type: integer, maximum: 50, default: 10 } }
        - { name: X-Trace, in: header, schema: { type: string } }
        - { name: request, in: query, schema: { type: string, enum: [a, b] } }
      responses:
        "200":
          description: Found
          content:
            application/json:
              example: [{ note: "${kept}", price: 10.50 }]
components:
  securitySchemes:
    shop_key: { type: apiKey, in: header, name: X-Shop-Key }
  schemas:
    Base:
      properties:
        id: { type: integer, readOnly: true, example: 9007199254740993 }
    Order:
      allOf:
        - $ref: "#/components/schemas/Base"
        - required: [id, unit price]
          properties:
            unit price: { type: number, minimum: 0.01 }
            replaces: { $ref: "#/components/schemas/Order" }
            wrap: { $ref: "elsewhere.yaml#/Wrap" }
