name: estate

enactor:
  diagram: estate.xml

connectors:
  db:
    type: sqlite
    init: |
      create table if not exists sales (receipt text primary key, total text);
      create table if not exists prices (sku text primary key, price text);
