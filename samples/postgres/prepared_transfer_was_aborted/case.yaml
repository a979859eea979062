format: 1
engine: postgres
access: [readonly, managed]
category: concurrency
family: orphaned_prepared_transaction
twin: prepared_transfer_was_committed
ticket: >
  One of our market traders can't take any payment since yesterday afternoon: the card reader just spins. Everyone
  else is fine. She has a queue, and is sending people to the cash machine.
settings: {max_prepared_transactions: 10}
fault:
  - as: app
    sql: |
      BEGIN;
      UPDATE wallets SET cents = cents - 42000 WHERE id = 58;
      INSERT INTO wallet_entries VALUES ('T4061', 58, -42000);
      PREPARE TRANSACTION 'tm-a:T4061:1';
      BEGIN;
      INSERT INTO standing_orders VALUES ('S31', 'Cold store', 9900);
      PREPARE TRANSACTION 'tm-b:S31:1';
      INSERT INTO coordinator.journal VALUES
          (611, 'tm-a', 'tm-a:T4061:1', 'begun', '2025-03-14 15:07:01'),
          (612, 'tm-a', 'tm-a:T4061:1', 'wallets voted yes', '2025-03-14 15:07:02'),
          (613, 'tm-a', 'tm-a:T4061:1', 'bank voted no', '2025-03-14 15:07:03'),
          (614, 'tm-a', 'tm-a:T4061:1', 'decided: abort', '2025-03-14 15:07:04'),
          (621, 'tm-b', 'tm-b:S31:1', 'begun', '2025-03-15 09:30:01'),
          (622, 'tm-b', 'tm-b:S31:1', 'wallets voted yes', '2025-03-15 09:30:02')
  - {session: tm-b, as: app, sql: SELECT max(line) FROM coordinator.journal}
  - {session: card-reader, as: app, then: block, sql: BEGIN; UPDATE wallets SET cents = cents + 640 WHERE id = 58}
symptom: {kind: blocked}
keep:
  sessions: [tm-b]
  checks:
    - name: the live coordinator's transaction still awaits its decision
      sql: SELECT gid FROM pg_prepared_xacts WHERE gid LIKE 'tm-b:%'
      rows: [["tm-b:S31:1"]]
