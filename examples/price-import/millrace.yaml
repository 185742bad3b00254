name: price-import

connectors:
  # Each folder in here is a queue, and each file a message.
  exchange: { type: file, url: exchange }
  db:
    type: sqlite
    init: create table if not exists prices (sku text primary key, price text not null)
