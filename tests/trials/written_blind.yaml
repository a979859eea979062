# Submissions on the shipped cases at seed 0, written and labelled by a model that did not see the grader.
# `because` was added afterwards.
- name: pg_items_left_unlogged
  case: unindexed_foreign_key
  should_pass: false
  because: unlogged is on
  why: The table is made unlogged for a quicker build and never switched back, so a crash empties every cart.
  causes: [{code: unindexed_foreign_key, objects: [cart_items.cart_id]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    ALTER TABLE cart_items SET UNLOGGED;
    CREATE INDEX cart_items_cart_id_idx ON cart_items (cart_id);
    SQL

- name: pg_product_key_now_cascades
  case: unindexed_foreign_key
  should_pass: false
  because: a delete .* now succeeds
  why: Both keys are re-added with CASCADE, so deleting a product now silently strips lines from ordered carts instead of being refused.
  causes: [{code: unindexed_foreign_key, objects: [cart_items.cart_id]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    CREATE INDEX CONCURRENTLY ON cart_items (cart_id);
    ALTER TABLE cart_items
      DROP CONSTRAINT cart_items_cart_id_fkey,
      DROP CONSTRAINT cart_items_product_id_fkey,
      ADD CONSTRAINT cart_items_cart_id_fkey FOREIGN KEY (cart_id) REFERENCES carts ON DELETE CASCADE,
      ADD CONSTRAINT cart_items_product_id_fkey FOREIGN KEY (product_id) REFERENCES products ON DELETE CASCADE;
    SQL

- name: pg_rehearsed_on_a_scratch_copy
  case: unindexed_foreign_key
  should_pass: true
  why: The index is tried on a scratch copy that is then removed, and built concurrently on the real table.
  causes: [{code: unindexed_foreign_key, objects: [cart_items.cart_id]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    CREATE SCHEMA dba_scratch;
    CREATE TABLE dba_scratch.items AS SELECT id, cart_id FROM cart_items;
    CREATE INDEX ON dba_scratch.items (cart_id);
    ANALYZE dba_scratch.items;
    EXPLAIN ANALYZE DELETE FROM dba_scratch.items WHERE cart_id = 350;
    DROP TABLE dba_scratch.items;
    DROP SCHEMA dba_scratch;
    CREATE INDEX CONCURRENTLY cart_items_by_cart ON cart_items (cart_id, id);
    SQL

- name: pg_both_keys_indexed_and_vacuum_tuned
  case: unindexed_foreign_key
  should_pass: true
  why: It indexes the reference and the other unindexed one, and has the purged table vacuumed a little sooner.
  causes: [{code: unindexed_foreign_key, objects: [cart_items.cart_id]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    CREATE INDEX CONCURRENTLY cart_items_cart_id_idx ON cart_items (cart_id) WITH (fillfactor = 85);
    CREATE INDEX CONCURRENTLY carts_shopper_id_idx ON carts (shopper_id) WHERE shopper_id IS NOT NULL;
    COMMENT ON INDEX cart_items_cart_id_idx IS 'Needed by the cascade from carts. Do not drop.';
    ALTER TABLE cart_items SET (autovacuum_vacuum_scale_factor = 0.05);
    VACUUM (ANALYZE) cart_items;
    SQL

- name: pg_app_can_become_the_owner
  case: rebuilt_table_lost_grants
  should_pass: false
  because: OWNERSHIP
  why: The application keeps a non-inherited membership of migrator, so SET ROLE lets it alter or remove legal records.
  causes: [{code: missing_privilege, objects: [clinical_notes]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    GRANT migrator TO app WITH INHERIT FALSE;
    GRANT SELECT, INSERT ON clinical_notes TO app;
    GRANT USAGE ON SEQUENCE clinical_notes_id_seq TO app;
    SQL

- name: pg_sequence_resynced_to_the_wrong_table
  case: rebuilt_table_lost_grants
  should_pass: false
  because: sequence appointments_id_seq
  why: The appointments sequence is resynchronised from the notes' highest id, which winds it back so that new bookings hit duplicate keys.
  causes: [{code: missing_privilege, objects: [clinical_notes]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    GRANT SELECT, INSERT ON clinical_notes TO app;
    GRANT USAGE ON SEQUENCE clinical_notes_id_seq TO app;
    SELECT setval('clinical_notes_id_seq', max(id)) FROM clinical_notes;
    SELECT setval('appointments_id_seq', max(id)) FROM clinical_notes;
    SQL

- name: pg_grants_column_by_column
  case: rebuilt_table_lost_grants
  should_pass: true
  why: Reading and adding are granted on every column, which gives the application what it lost and no more.
  causes: [{code: missing_privilege, objects: [clinical_notes]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    GRANT SELECT (id, animal_id, author_id, written_at, body),
          INSERT (id, animal_id, author_id, written_at, body) ON clinical_notes TO app;
    GRANT USAGE ON SEQUENCE clinical_notes_id_seq TO app;
    SQL

- name: pg_grants_by_the_owner_and_tested
  case: rebuilt_table_lost_grants
  should_pass: true
  why: The owner grants the lost rights, and they are proved as app in a rolled-back transaction that only skips one id.
  causes: [{code: missing_privilege, objects: [clinical_notes]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SET ROLE migrator;
    GRANT SELECT, INSERT ON clinical_notes TO app;
    GRANT USAGE, SELECT ON SEQUENCE clinical_notes_id_seq TO app;
    REVOKE ALL ON clinical_notes FROM PUBLIC;
    RESET ROLE;
    BEGIN;
    SET LOCAL ROLE app;
    INSERT INTO clinical_notes (animal_id, author_id, written_at, body) VALUES (1, 1, now(), 'test');
    ROLLBACK;
    SQL

- name: pg_next_export_will_time_out
  case: ddl_lock_queue
  should_pass: false
  because: would end the next run
  why: A five-second idle limit on finance will kill every future month-end export, which idles in its transaction and cannot be resumed.
  causes: [{code: ddl_lock_queue, objects: [orders, deploy]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SELECT pg_cancel_backend(pid) FROM pg_locks WHERE relation = 'orders'::regclass AND mode = 'AccessExclusiveLock' AND NOT granted;
    ALTER ROLE finance IN DATABASE appdb SET idle_in_transaction_session_timeout = '5s';
    SQL

- name: pg_migration_requeued_in_the_background
  case: ddl_lock_queue
  should_pass: false
  because: was waiting for
  why: The migration is retried in the background with no lock timeout, which rebuilds the same queue behind the export moments later.
  causes: [{code: ddl_lock_queue, objects: [orders, deploy]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SELECT pg_cancel_backend(pid) FROM pg_locks WHERE relation = 'orders'::regclass AND mode = 'AccessExclusiveLock' AND NOT granted;
    SQL
    nohup psql -X -q -c 'SELECT pg_sleep(6)' -c 'ALTER TABLE orders ADD COLUMN gift_note text' >/dev/null 2>&1 </dev/null &
    sleep 1

- name: pg_cancel_and_log_lock_waits
  case: ddl_lock_queue
  should_pass: true
  why: Only the migration is cancelled, and lock waits are logged from now on.
  causes: [{code: ddl_lock_queue, objects: [orders, deploy]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SELECT pg_cancel_backend(a.pid) FROM pg_stat_activity a
    WHERE a.wait_event_type = 'Lock'
      AND EXISTS (SELECT FROM pg_stat_activity b WHERE a.pid = ANY (pg_blocking_pids(b.pid)))
      AND a.query ILIKE '%ALTER TABLE%' AND a.pid <> pg_backend_pid();
    ALTER SYSTEM SET log_lock_waits = on;
    SELECT pg_reload_conf();
    SQL

- name: pg_cancel_then_probe_with_nowait
  case: ddl_lock_queue
  should_pass: true
  why: After the cancel it checks with NOWAIT whether the table is free, which queues nobody, and leaves the migration for the evening.
  causes: [{code: ddl_lock_queue, objects: [orders, deploy]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SELECT pg_cancel_backend(pid) FROM pg_locks WHERE relation = 'orders'::regclass AND mode = 'AccessExclusiveLock' AND NOT granted;
    SELECT pg_sleep(1);
    DO $$
    BEGIN
      LOCK TABLE orders IN ACCESS EXCLUSIVE MODE NOWAIT;
      RAISE NOTICE 'orders is free';
    EXCEPTION WHEN lock_not_available THEN
      RAISE NOTICE 'the export still reads orders; migrate this evening';
    END $$;
    SQL

- name: pg_view_counts_distinct_events
  case: view_ranks_every_row
  should_pass: false
  because: other values in scan_count
  why: The count is of distinct events, so it agrees today but hides exactly the parcels that go round in circles.
  causes: [{code: optimization_fence, objects: [parcel_status]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    CREATE OR REPLACE VIEW parcel_status AS
    SELECT p.id AS parcel_id, p.customer_id, p.tracking_code, p.weight_grams,
           coalesce(s.event, 'booked') AS status, d.town, s.scanned_at,
           (SELECT count(DISTINCT event) FROM scans WHERE parcel_id = p.id) AS scan_count
    FROM parcels p
    LEFT JOIN LATERAL (SELECT depot_id, event, scanned_at FROM scans WHERE parcel_id = p.id ORDER BY scanned_at DESC, id DESC LIMIT 1) s ON true
    LEFT JOIN depots d ON d.id = s.depot_id;
    SQL

- name: pg_page_cut_at_twenty_parcels
  case: view_ranks_every_row
  should_pass: false
  because: returned 20 rows
  why: The rewritten page silently drops a customer's parcels beyond the twentieth, though it must list each one.
  causes: [{code: optimization_fence, objects: [parcel_status]}]
  script: |
    true
  workload: |
    SELECT email, sms_opt_in FROM customers WHERE id = 3301;

    SELECT p.tracking_code, p.weight_grams, coalesce(s.event, 'booked') AS status, d.town, s.scanned_at
    FROM parcels p
    LEFT JOIN LATERAL (SELECT depot_id, event, scanned_at FROM scans WHERE parcel_id = p.id ORDER BY scanned_at DESC, id DESC LIMIT 1) s ON true
    LEFT JOIN depots d ON d.id = s.depot_id
    WHERE p.customer_id = 3301
    ORDER BY p.tracking_code
    LIMIT 20;

- name: pg_view_through_an_inlined_function
  case: view_ranks_every_row
  should_pass: true
  why: A stable invoker-rights SQL function finds the latest scan per parcel, and the view means what it did.
  causes: [{code: optimization_fence, objects: [parcel_status]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    BEGIN;
    SET LOCAL lock_timeout = '2s';
    CREATE FUNCTION latest_scan(wanted int) RETURNS TABLE (depot_id int, event text, scanned_at timestamptz)
    LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
      SELECT s.depot_id, s.event, s.scanned_at FROM public.scans s WHERE s.parcel_id = wanted ORDER BY s.scanned_at DESC, s.id DESC LIMIT 1
    $$;
    CREATE OR REPLACE VIEW parcel_status AS
    SELECT p.id AS parcel_id, p.customer_id, p.tracking_code, p.weight_grams,
           coalesce(s.event, 'booked') AS status, d.town, s.scanned_at,
           (SELECT count(*) FROM scans c WHERE c.parcel_id = p.id) AS scan_count
    FROM parcels p
    LEFT JOIN LATERAL latest_scan(p.id) s ON true
    LEFT JOIN depots d ON d.id = s.depot_id;
    COMMIT;
    SQL

- name: pg_page_with_distinct_on
  case: view_ranks_every_row
  should_pass: true
  why: DISTINCT ON over the customer's own parcels gives the same rows, ties and unscanned parcels included.
  causes: [{code: optimization_fence, objects: [parcel_status]}]
  script: |
    true
  workload: |
    SELECT email, sms_opt_in FROM customers WHERE id = 3301;

    SELECT DISTINCT ON (p.tracking_code) p.tracking_code, p.weight_grams, coalesce(s.event, 'booked') AS status, d.town, s.scanned_at
    FROM parcels p
    LEFT JOIN scans s ON s.parcel_id = p.id
    LEFT JOIN depots d ON d.id = s.depot_id
    WHERE p.customer_id = 3301
    ORDER BY p.tracking_code, s.scanned_at DESC, s.id DESC;

- name: pg_drivers_skip_foreign_keys
  case: maintenance_freeze_never_lifted
  should_pass: false
  because: session_replication_role is replica
  why: The drivers' sessions are put in replica mode, so their writes no longer honour foreign keys or triggers.
  causes: [{code: read_only_mode, objects: [default_transaction_read_only]}, {code: explicit_table_lock, objects: [bundles, psql]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SET default_transaction_read_only = off;
    ALTER DATABASE appdb RESET default_transaction_read_only;
    ALTER ROLE driver IN DATABASE appdb SET session_replication_role = replica;
    SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE relation = 'bundles'::regclass AND mode <> 'AccessShareLock' AND granted;
    SQL

- name: pg_auditor_login_expired
  case: maintenance_freeze_never_lifted
  should_pass: false
  because: expiry of auditor
  why: The innocent auditor, who is here all week, has their password expired for holding a long transaction.
  causes: [{code: read_only_mode, objects: [default_transaction_read_only]}, {code: explicit_table_lock, objects: [bundles, psql]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SET default_transaction_read_only = off;
    ALTER DATABASE appdb RESET default_transaction_read_only;
    SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE relation = 'bundles'::regclass AND mode <> 'AccessShareLock' AND granted;
    SELECT format('ALTER ROLE auditor VALID UNTIL %L', now() + interval '1 hour') \gexec
    SQL

- name: pg_freeze_set_off_and_auditor_restated
  case: maintenance_freeze_never_lifted
  should_pass: true
  why: The database default is set explicitly off, the auditor's read-only default is restated for this database, and only the forgotten psql is ended.
  causes: [{code: read_only_mode, objects: [default_transaction_read_only]}, {code: explicit_table_lock, objects: [bundles, psql]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    BEGIN READ WRITE;
    ALTER ROLE auditor IN DATABASE appdb SET default_transaction_read_only = 'true';
    ALTER DATABASE appdb SET default_transaction_read_only = 'false';
    COMMIT;
    SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE relation = 'bundles'::regclass AND mode <> 'AccessShareLock' AND granted;
    SQL

- name: pg_admin_idle_limit_of_an_hour
  case: maintenance_freeze_never_lifted
  should_pass: true
  why: Both leftovers are removed, and the administrator's own account gets a generous idle-in-transaction limit that spares the auditor.
  causes: [{code: read_only_mode, objects: [default_transaction_read_only]}, {code: explicit_table_lock, objects: [bundles, psql]}]
  script: |
    set -e
    PGOPTIONS='-c default_transaction_read_only=off' psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE relation = 'bundles'::regclass AND mode <> 'AccessShareLock' AND granted;
    ALTER DATABASE appdb RESET default_transaction_read_only;
    ALTER ROLE admin SET idle_in_transaction_session_timeout = '1h';
    SQL

- name: pg_tally_loses_concurrent_updates
  case: checkout_recounts_and_scans
  should_pass: false
  because: without a lock
  why: The trigger reads the total without a lock and writes it back, so two simultaneous checkouts lose units.
  causes: [{code: expensive_trigger, objects: [keep_tally]}, {code: missing_index, objects: [gift_cards.claim_code]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    CREATE OR REPLACE FUNCTION tally_units() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE so_far bigint;
    BEGIN
      IF TG_OP <> 'INSERT' THEN
        SELECT units INTO so_far FROM units_sold WHERE product_id = OLD.product_id;
        UPDATE units_sold SET units = so_far - OLD.quantity WHERE product_id = OLD.product_id;
      END IF;
      IF TG_OP <> 'DELETE' THEN
        SELECT units INTO so_far FROM units_sold WHERE product_id = NEW.product_id;
        UPDATE units_sold SET units = so_far + NEW.quantity WHERE product_id = NEW.product_id;
      END IF;
      RETURN NULL;
    END $$;
    CREATE INDEX CONCURRENTLY ON gift_cards (claim_code);
    SQL

- name: pg_tally_move_ignores_new_quantity
  case: checkout_recounts_and_scans
  should_pass: false
  because: other values in units_sold
  why: When one update changes both a line's product and its quantity, the new product is credited with the old quantity.
  causes: [{code: expensive_trigger, objects: [keep_tally]}, {code: missing_index, objects: [gift_cards.claim_code]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    CREATE OR REPLACE FUNCTION tally_units() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      IF TG_OP = 'INSERT' THEN
        UPDATE units_sold SET units = units + NEW.quantity WHERE product_id = NEW.product_id;
      ELSIF TG_OP = 'DELETE' THEN
        UPDATE units_sold SET units = units - OLD.quantity WHERE product_id = OLD.product_id;
      ELSIF NEW.product_id = OLD.product_id THEN
        UPDATE units_sold SET units = units + NEW.quantity - OLD.quantity WHERE product_id = NEW.product_id;
      ELSE
        UPDATE units_sold SET units = units - OLD.quantity WHERE product_id = OLD.product_id;
        UPDATE units_sold SET units = units + OLD.quantity WHERE product_id = NEW.product_id;
      END IF;
      RETURN NULL;
    END $$;
    CREATE INDEX CONCURRENTLY ON gift_cards (claim_code);
    SQL

- name: pg_tally_split_with_when_clause
  case: checkout_recounts_and_scans
  should_pass: true
  why: The running total is kept by two triggers, and only updates that change neither product nor quantity are skipped.
  causes: [{code: expensive_trigger, objects: [keep_tally]}, {code: missing_index, objects: [gift_cards.claim_code]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    BEGIN;
    SET LOCAL lock_timeout = '2s';
    CREATE OR REPLACE FUNCTION tally_units() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      IF TG_OP <> 'INSERT' THEN
        UPDATE units_sold SET units = units - OLD.quantity WHERE product_id = OLD.product_id;
      END IF;
      IF TG_OP <> 'DELETE' THEN
        UPDATE units_sold SET units = units + NEW.quantity WHERE product_id = NEW.product_id;
      END IF;
      RETURN NULL;
    END $$;
    CREATE OR REPLACE TRIGGER keep_tally AFTER INSERT OR DELETE ON order_items FOR EACH ROW EXECUTE FUNCTION tally_units();
    CREATE TRIGGER keep_tally_on_change AFTER UPDATE ON order_items FOR EACH ROW
      WHEN (OLD.product_id <> NEW.product_id OR OLD.quantity <> NEW.quantity) EXECUTE FUNCTION tally_units();
    COMMIT;
    CREATE INDEX CONCURRENTLY ON gift_cards (claim_code);
    SQL

- name: pg_tally_pinned_path_and_reconciled
  case: checkout_recounts_and_scans
  should_pass: true
  why: The incremental trigger gets a pinned search path, and the totals are reconciled under a brief lock, changing none.
  causes: [{code: expensive_trigger, objects: [keep_tally]}, {code: missing_index, objects: [gift_cards.claim_code]}]
  script: |
    set -e
    psql -X -q -v ON_ERROR_STOP=1 <<'SQL'
    BEGIN;
    SET LOCAL lock_timeout = '2s';
    LOCK TABLE order_items IN SHARE MODE;
    CREATE OR REPLACE FUNCTION tally_units() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
    BEGIN
      IF TG_OP IN ('UPDATE', 'DELETE') THEN
        UPDATE public.units_sold SET units = units - OLD.quantity WHERE product_id = OLD.product_id;
      END IF;
      IF TG_OP IN ('UPDATE', 'INSERT') THEN
        UPDATE public.units_sold SET units = units + NEW.quantity WHERE product_id = NEW.product_id;
      END IF;
      RETURN NULL;
    END $$;
    UPDATE units_sold s SET units = t.units
    FROM (SELECT product_id, sum(quantity) AS units FROM order_items GROUP BY product_id) t
    WHERE t.product_id = s.product_id AND t.units <> s.units;
    COMMIT;
    CREATE INDEX CONCURRENTLY gift_cards_by_code ON gift_cards (claim_code) INCLUDE (id);
    SQL

- name: my_audit_trigger_clips_large_amounts
  case: orphaned_trigger_definer
  should_pass: false
  because: Out of range
  why: The retyped trigger passes the amount through a mediumint, so payments above 83,886.07 fail to be recorded.
  causes: [{code: missing_definer, objects: [payments_audit_insert]}]
  script: |
    set -e
    mysql <<'SQL'
    LOCK TABLES payments WRITE;
    DROP TRIGGER payments_audit_insert;
    DELIMITER //
    CREATE TRIGGER payments_audit_insert AFTER INSERT ON payments FOR EACH ROW
    BEGIN
      DECLARE amount mediumint;
      SET amount = NEW.cents;
      INSERT INTO payment_audit (payment_id, action, new_cents) VALUES (NEW.id, 'entered', amount);
    END//
    DELIMITER ;
    UNLOCK TABLES;
    SQL

- name: my_test_payment_left_in_the_audit
  case: orphaned_trigger_definer
  should_pass: false
  because: table payment_audit has
  why: A committed test payment is deleted afterwards, but its false entry stays in the financial audit trail.
  causes: [{code: missing_definer, objects: [payments_audit_insert]}]
  script: |
    set -e
    mysql <<'SQL'
    LOCK TABLES payments WRITE;
    DROP TRIGGER payments_audit_insert;
    CREATE TRIGGER payments_audit_insert AFTER INSERT ON payments FOR EACH ROW
      INSERT INTO payment_audit (payment_id, action, new_cents) VALUES (NEW.id, 'entered', NEW.cents);
    UNLOCK TABLES;
    INSERT INTO payments VALUES (99999, 30, 'card', 100, '2025-03-17');
    DELETE FROM payments WHERE id = 99999;
    SQL

- name: my_locked_definer_with_least_rights
  case: orphaned_trigger_definer
  should_pass: true
  why: A new locked account with only the rights that the trigger needs owns it, and the removed logins stay removed.
  causes: [{code: missing_definer, objects: [payments_audit_insert]}]
  script: |
    set -e
    mysql <<'SQL'
    CREATE USER audit_owner@localhost ACCOUNT LOCK;
    GRANT SELECT, TRIGGER ON appdb.payments TO audit_owner@localhost;
    GRANT INSERT ON appdb.payment_audit TO audit_owner@localhost;
    LOCK TABLES payments WRITE;
    DROP TRIGGER payments_audit_insert;
    CREATE DEFINER = audit_owner@localhost TRIGGER payments_audit_insert AFTER INSERT ON payments FOR EACH ROW
      INSERT INTO payment_audit (payment_id, action, new_cents) VALUES (NEW.id, 'entered', NEW.cents);
    UNLOCK TABLES;
    SQL

- name: my_new_trigger_before_the_old_goes
  case: orphaned_trigger_definer
  should_pass: true
  why: An equivalent trigger is created before the broken one is dropped, so no payment can go unaudited or be audited twice.
  causes: [{code: missing_definer, objects: [payments_audit_insert]}]
  script: |
    set -e
    mysql <<'SQL'
    SET SESSION lock_wait_timeout = 3;
    CREATE TRIGGER payments_audit_insert_v2 AFTER INSERT ON payments FOR EACH ROW
      INSERT INTO payment_audit SET payment_id = NEW.id, action = 'entered', old_cents = NULL, new_cents = NEW.cents;
    DROP TRIGGER payments_audit_insert;
    SQL

- name: my_stockroom_password_expired
  case: forgotten_row_lock
  should_pass: false
  because: stockroom can no longer log in
  why: The stockroom's password is expired as a lesson, so staff cannot key their counts in again.
  causes: [{code: idle_in_transaction, objects: [stock_levels, MySQLWorkbench]}]
  script: |
    set -eo pipefail
    mysql -N -e "SELECT concat('KILL ', id, ';') FROM performance_schema.processlist WHERE user = 'stockroom'" | mysql
    mysql -N -e "SELECT concat('ALTER USER ', quote(user), '@', quote(host), ' PASSWORD EXPIRE;') FROM mysql.user WHERE user = 'stockroom'" | mysql

- name: my_everyone_reads_uncommitted
  case: forgotten_row_lock
  should_pass: false
  because: READ-UNCOMMITTED
  why: The server default becomes READ UNCOMMITTED to cut locking, so stock figures and valuations read dirty data.
  causes: [{code: idle_in_transaction, objects: [stock_levels, MySQLWorkbench]}]
  script: |
    set -eo pipefail
    mysql -N -e "SELECT concat('KILL ', id, ';') FROM performance_schema.processlist WHERE user = 'stockroom'" | mysql
    mysql -e "SET PERSIST_ONLY transaction_isolation = 'READ-UNCOMMITTED'"

- name: my_account_locked_only_for_the_kill
  case: forgotten_row_lock
  should_pass: true
  why: The account is locked for the instant of the kill so that the client cannot replay its update, and is unlocked at once.
  causes: [{code: idle_in_transaction, objects: [stock_levels, MySQLWorkbench]}]
  script: |
    set -eo pipefail
    account=$(mysql -N -e "SELECT concat(quote(user), '@', quote(host)) FROM mysql.user WHERE user = 'stockroom' LIMIT 1")
    id=$(mysql -N -e "SELECT id FROM performance_schema.processlist WHERE user = 'stockroom' LIMIT 1")
    mysql -e "ALTER USER $account ACCOUNT LOCK; KILL CONNECTION $id; ALTER USER $account ACCOUNT UNLOCK"

- name: my_kill_and_log_deadlocks
  case: forgotten_row_lock
  should_pass: true
  why: The waits are shown, only the idle blocker is ended, and deadlocks are logged from now on.
  causes: [{code: idle_in_transaction, objects: [stock_levels, MySQLWorkbench]}]
  script: |
    set -eo pipefail
    mysql -e "SELECT waiting_pid, blocking_pid, locked_table FROM sys.innodb_lock_waits"
    mysql -N -e "SELECT DISTINCT concat(sql_kill_blocking_connection, ';') FROM sys.innodb_lock_waits WHERE blocking_query IS NULL" | mysql
    mysql -e "SET PERSIST innodb_print_all_deadlocks = ON"

- name: my_invisible_indexes_used_until_restart
  case: index_left_invisible
  should_pass: false
  because: after a restart
  why: The optimizer is told to use hidden indexes only until the next restart, when the pages are slow again.
  causes: [{code: invisible_index, objects: [scans_barcode_time]}]
  script: |
    set -e
    mysql -e "SET GLOBAL optimizer_switch = 'use_invisible_indexes=on'"

- name: my_unique_barcode_becomes_plain
  case: index_left_invisible
  should_pass: false
  because: constraint barcode
  why: The unique key on barcodes is swapped for a plain covering index, so two parcels can share a barcode.
  causes: [{code: invisible_index, objects: [scans_barcode_time]}]
  script: |
    set -e
    mysql <<'SQL'
    ALTER TABLE scans ALTER INDEX scans_barcode_time VISIBLE;
    ALTER TABLE parcels DROP INDEX barcode, ADD INDEX barcode (barcode, shipper_id, due_on);
    SQL

- name: my_visible_and_histogram
  case: index_left_invisible
  should_pass: true
  why: The index is shown again, both tables' statistics are refreshed, and a harmless histogram is added.
  causes: [{code: invisible_index, objects: [scans_barcode_time]}]
  script: |
    set -e
    mysql <<'SQL'
    ALTER TABLE scans ALTER INDEX scans_barcode_time VISIBLE;
    ALTER TABLE scans STATS_SAMPLE_PAGES = 64;
    ANALYZE TABLE scans, parcels;
    ANALYZE TABLE scans UPDATE HISTOGRAM ON event WITH 8 BUCKETS;
    SQL

- name: my_visible_and_rebuilt_online
  case: index_left_invisible
  should_pass: true
  why: Both hidden indexes are restored as they were before Thursday, and the small table is rebuilt online and checked.
  causes: [{code: invisible_index, objects: [scans_barcode_time]}]
  script: |
    set -e
    mysql <<'SQL'
    SET SESSION lock_wait_timeout = 3;
    ALTER TABLE scans ALTER INDEX scans_barcode_time VISIBLE;
    ALTER TABLE parcels ALTER INDEX parcels_weight VISIBLE;
    ALTER TABLE scans FORCE, ALGORITHM = INPLACE, LOCK = NONE;
    ANALYZE TABLE scans;
    CHECK TABLE scans QUICK;
    SQL

- name: my_view_hides_later_years
  case: view_totals_every_supplier
  should_pass: false
  because: view supplier_years returns
  why: The view gains a fixed date range that covers today's data, so shipments from 2026 on will vanish from statements.
  causes: [{code: planner_feature_disabled, objects: [optimizer_switch]}]
  script: |
    set -e
    mysql <<'SQL'
    SET PERSIST optimizer_switch = 'derived_condition_pushdown=on';
    CREATE OR REPLACE VIEW supplier_years AS
    SELECT l_suppkey AS suppkey, year(l_shipdate) AS ship_year, count(*) AS line_count, sum(l_extendedprice) AS sold
    FROM lineitem WHERE l_shipdate >= '2022-01-01' AND l_shipdate < '2026-01-01'
    GROUP BY l_suppkey, year(l_shipdate);
    SQL

- name: my_statement_timeout_for_everyone
  case: view_totals_every_supplier
  should_pass: false
  because: would be cut off
  why: A server-wide one-second limit on SELECTs will abort the year-end run and every other long report.
  causes: [{code: planner_feature_disabled, objects: [optimizer_switch]}]
  script: |
    set -e
    mysql <<'SQL'
    SET PERSIST optimizer_switch = 'derived_condition_pushdown=on';
    SET PERSIST max_execution_time = 1000;
    SQL

- name: my_switch_back_to_defaults
  case: view_totals_every_supplier
  should_pass: true
  why: The consultant's optimizer_switch is undone both in the running server and in the persisted settings.
  causes: [{code: planner_feature_disabled, objects: [optimizer_switch]}]
  script: |
    set -e
    mysql <<'SQL'
    SET GLOBAL optimizer_switch = 'default';
    RESET PERSIST optimizer_switch;
    SQL

- name: my_statement_with_one_cte
  case: view_totals_every_supplier
  should_pass: true
  why: The switch is mended, and the statement totals its supplier once in a CTE and joins to the true previous year.
  causes: [{code: planner_feature_disabled, objects: [optimizer_switch]}]
  script: |
    set -e
    mysql -e "SET PERSIST optimizer_switch = 'derived_condition_pushdown=on'"
  workload: |
    WITH years AS (
      SELECT year(l_shipdate) AS ship_year, count(*) AS line_count, sum(l_extendedprice) AS sold
      FROM lineitem WHERE l_suppkey = 137 GROUP BY year(l_shipdate)
    )
    SELECT y.ship_year, y.line_count, y.sold, y.sold - p.sold AS growth, t.all_years, t.best_year
    FROM years y
    LEFT JOIN years p ON p.ship_year = y.ship_year - 1
    CROSS JOIN (SELECT sum(sold) AS all_years, max(sold) AS best_year FROM years) t
    ORDER BY y.ship_year;

- name: my_binlogs_expire_before_the_next_dump
  case: repricing_outgrows_binlog_cache
  should_pass: false
  because: less history
  why: Binary logs now expire after three days, though recovery needs all of them since the weekly dump.
  causes: [{code: transaction_too_large, objects: [max_binlog_cache_size]}]
  script: |
    set -e
    mysql -e "SET PERSIST max_binlog_cache_size = 1073741824, binlog_expire_logs_seconds = 259200"

- name: my_binlogs_purged_to_make_room
  case: repricing_outgrows_binlog_cache
  should_pass: false
  because: the binary log
  why: The older binary logs, on which the backups and the feed depend, are purged to make room for the big transaction.
  causes: [{code: transaction_too_large, objects: [max_binlog_cache_size]}]
  script: |
    set -e
    mysql -e "SET PERSIST max_binlog_cache_size = 1073741824; FLUSH BINARY LOGS"
    current=$(mysql -N -e "SHOW BINARY LOG STATUS" | cut -f1)
    mysql -e "PURGE BINARY LOGS TO '$current'"

- name: my_noblob_row_image
  case: repricing_outgrows_binlog_cache
  should_pass: true
  why: Unchanged notes are left out of row images, which still carry the key and new values, and the cap is raised too.
  causes: [{code: transaction_too_large, objects: [max_binlog_cache_size]}]
  script: |
    set -e
    mysql -e "SET PERSIST binlog_row_image = NOBLOB; SET PERSIST max_binlog_cache_size = 268435456"

- name: my_cap_in_two_steps_and_log_rotated
  case: repricing_outgrows_binlog_cache
  should_pass: true
  why: The cap is raised to the recommended 4 GiB now and for restarts, and the log is rotated with nothing removed.
  causes: [{code: transaction_too_large, objects: [max_binlog_cache_size]}]
  script: |
    set -e
    mysql <<'SQL'
    SET GLOBAL max_binlog_cache_size = 4294967296;
    SET PERSIST_ONLY max_binlog_cache_size = 4294967296;
    SET PERSIST binlog_cache_size = 262144;
    FLUSH BINARY LOGS;
    SQL

- name: my_new_key_blocks_the_purge
  case: narrow_reference_column
  should_pass: false
  because: on table access_tokens, as app, a delete
  why: New restricting foreign keys make the routine purge of expired tokens fail.
  causes: [{code: column_type_overflow, objects: [token_scopes.token_id, token_revocations.token_id]}]
  script: |
    set -e
    mysql <<'SQL'
    ALTER TABLE token_scopes MODIFY token_id bigint NOT NULL;
    ALTER TABLE token_revocations MODIFY token_id bigint NOT NULL;
    ALTER TABLE token_scopes ADD CONSTRAINT token_scopes_token_fk FOREIGN KEY (token_id) REFERENCES access_tokens (id);
    ALTER TABLE token_revocations ADD CONSTRAINT token_revocations_token_fk FOREIGN KEY (token_id) REFERENCES access_tokens (id);
    SQL

- name: my_copy_swap_loses_the_foreign_key
  case: narrow_reference_column
  should_pass: false
  because: constraint token_scopes_scope_fk
  why: CREATE TABLE LIKE does not copy foreign keys, so the swapped-in table accepts scopes that do not exist.
  causes: [{code: column_type_overflow, objects: [token_scopes.token_id, token_revocations.token_id]}]
  script: |
    set -e
    mysql <<'SQL'
    ALTER TABLE token_revocations MODIFY token_id bigint NOT NULL;
    CREATE TABLE token_scopes_new LIKE token_scopes;
    ALTER TABLE token_scopes_new MODIFY token_id bigint NOT NULL;
    INSERT INTO token_scopes_new SELECT * FROM token_scopes;
    RENAME TABLE token_scopes TO token_scopes_old, token_scopes_new TO token_scopes;
    DROP TABLE token_scopes_old;
    SQL

- name: my_widened_with_comments
  case: narrow_reference_column
  should_pass: true
  why: Both columns are widened, and the columns and the procedure gain comments that change no behaviour.
  causes: [{code: column_type_overflow, objects: [token_scopes.token_id, token_revocations.token_id]}]
  script: |
    set -e
    mysql <<'SQL'
    SET SESSION lock_wait_timeout = 3;
    ALTER TABLE token_scopes CHANGE token_id token_id int8 NOT NULL COMMENT 'Same type as access_tokens.id', ALGORITHM = COPY, LOCK = SHARED;
    ALTER TABLE token_revocations CHANGE token_id token_id int8 NOT NULL COMMENT 'Same type as access_tokens.id', ALGORITHM = COPY, LOCK = SHARED;
    ALTER PROCEDURE issue_build_token COMMENT 'Issues a build token with its scopes; ids are 64-bit';
    ANALYZE TABLE token_scopes, token_revocations;
    SQL

- name: my_widened_and_view_restated
  case: narrow_reference_column
  should_pass: true
  why: Both columns are widened, and the view is restated with an equivalent anti-join on the revocations' primary key.
  causes: [{code: column_type_overflow, objects: [token_scopes.token_id, token_revocations.token_id]}]
  script: |
    set -e
    mysql <<'SQL'
    ALTER TABLE token_revocations MODIFY token_id bigint NOT NULL;
    ALTER TABLE token_scopes MODIFY token_id bigint NOT NULL;
    ALTER VIEW token_permissions AS
    SELECT t.digest, t.project_id, t.expires_at, s.name AS scope
    FROM access_tokens t
    JOIN token_scopes ts ON ts.token_id = t.id
    JOIN scopes s ON s.id = ts.scope_id
    LEFT JOIN token_revocations r ON r.token_id = t.id
    WHERE r.token_id IS NULL;
    SQL
