format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: concurrency
difficulty: single
ticket: >
  Since Tuesday some transfers between wallets fail with "something went wrong" and work on the second try. It seems
  to hit people who split a bill and pay each other at the same moment.
accounts: [statements]
fault:
  - sql: |
      CREATE OR REPLACE FUNCTION withdraw_for_transfer(payer bigint, payee bigint, cents int) RETURNS bigint
      LANGUAGE plpgsql AS $$
      DECLARE remaining bigint;
      BEGIN
        PERFORM 1 FROM wallets WHERE id = payee AND status = 'open';
        IF NOT FOUND THEN RAISE EXCEPTION 'wallet % cannot be paid', payee; END IF;
        UPDATE wallets SET balance_cents = balance_cents - cents WHERE id = payer RETURNING balance_cents INTO remaining;
        INSERT INTO ledger (wallet_id, cents, kind) VALUES (payer, -cents, 'transfer');
        RETURN remaining;
      END $$
  - session: statement-run
    as: statements
    sql: |
      BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      SELECT wallet_id, sum(cents) FROM ledger GROUP BY wallet_id ORDER BY wallet_id LIMIT 200
traffic:
  - name: wallet-home
    copies: 2
    sql: SELECT * FROM wallet_overview WHERE id = 2210; SELECT cents, kind FROM ledger WHERE wallet_id = 2210 ORDER BY id DESC LIMIT 10
  - name: top-ups
    pause: 0.2
    sql: BEGIN; SELECT deposit_for_transfer(3105, 500); ROLLBACK
symptom: {kind: error, code: 40P01}
keep:
  sessions: [statement-run]
  checks:
    - name: a transfer moves the money and reaches the ledger
      sql: |
        BEGIN; SELECT withdraw_for_transfer(7, 8, 100); SELECT deposit_for_transfer(8, 100);
        SELECT (SELECT balance_cents FROM wallets WHERE id = 7), (SELECT balance_cents FROM wallets WHERE id = 8),
               (SELECT count(*) FROM ledger WHERE wallet_id IN (7, 8) AND kind = 'transfer')
      rows: [[20159, 20396, 2]]
    - name: a wallet can't be overdrawn
      sql: SELECT withdraw_for_transfer(7, 8, 9000000)
      error: "23514"
    - name: a closed wallet can't be paid
      sql: SELECT withdraw_for_transfer(7, 500, 100)
      error: P0001
