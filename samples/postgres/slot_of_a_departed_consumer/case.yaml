format: 1
engine: postgres
access: [readonly, managed]
category: transaction_log
family: abandoned_replication_slot
twin: slot_of_a_stalled_consumer
ticket: >
  The toll road's database volume has been growing steadily for two weeks, though we delete old passages and the
  tables stay the same size. At this rate it will be full by the bank holiday.
settings: {wal_level: logical, min_wal_size: 2MB}
fault:
  - sql: |
      INSERT INTO passages SELECT n, 1 + n % 6, 'LM' || 1000 + n * 37 % 8000, 250, timestamp '2025-06-01' + n * interval '30 min'
      FROM generate_series(501, 800) AS n;
      DELETE FROM passages WHERE id <= 200
  - shell: |
      for _ in {1..20}; do echo "SELECT pg_logical_emit_message(true, '', ''); SELECT pg_switch_wal();"; done | psql -q
  - sql: |
      CHECKPOINT;
      SELECT pg_create_logical_replication_slot('enforcement', 'test_decoding');
      INSERT INTO unpaid_notices VALUES (790, '2025-06-19')
  - {session: control-room, as: app, sql: SELECT count(*) FROM passages WHERE gantry_id = 2}
symptom:
  kind: check
  name: old log segments kept after a checkpoint
  sql: CHECKPOINT; SELECT count(*) FROM pg_ls_waldir() WHERE name < pg_walfile_name(pg_current_wal_lsn())
  max: 8
keep:
  sessions: [control-room]
  checks:
    - name: enforcement can still collect its change
      as: admin
      sql: |
        SELECT count(*) > 0 FROM pg_logical_slot_peek_changes('enforcement', NULL, NULL) WHERE data LIKE '%unpaid_notices: INSERT%790%'
      rows: [[true]]
    - name: nothing is kept for the archive any more
      as: admin
      sql: SELECT count(*) FROM pg_replication_slots WHERE slot_name <> 'enforcement' AND restart_lsn IS NOT NULL
      rows: [[0]]
    - name: a night's log is kept for enforcement
      as: admin
      sql: SELECT setting::int = -1 OR setting::int >= 500 FROM pg_settings WHERE name = 'max_slot_wal_keep_size'
      rows: [[true]]
