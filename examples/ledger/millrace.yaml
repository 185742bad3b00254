name: ledger

connectors:
  db:
    type: sqlite
    init: |
      create table if not exists accounts (name text primary key, cents integer not null check (cents >= 0));
      create table if not exists transfers (id text primary key);
      insert or ignore into accounts values ('till', 10000), ('safe', 0);
