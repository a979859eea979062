format: 1
engine: postgres
access: [readonly]
category: transaction_log
difficulty: hard
family: abandoned_replication_slot
twin: slot_of_a_departed_consumer
ticket: >
  The toll road's database volume has been growing steadily for two weeks, though we delete old passages and the
  tables stay the same size. At this rate it will be full by the bank holiday.
settings: {wal_level: logical, min_wal_size: 2MB, wal_retrieve_retry_interval: 500ms}
fault:
  - shell: psql -d history -c 'ALTER SUBSCRIPTION traffic_archive SET (disable_on_error = true)'
  - sql: |
      INSERT INTO passages VALUES (501, 2, 'WOB-ZK 2950 E', 250, '2025-06-11 10:30');
      INSERT INTO passages SELECT n, 1 + n % 6, 'LM' || 1000 + n * 37 % 8000, 250, timestamp '2025-06-01' + n * interval '30 min'
      FROM generate_series(502, 800) AS n;
      DELETE FROM passages WHERE id <= 200 OR id BETWEEN 501 AND 600
  - shell: |
      until [[ $(psql -Atc 'SELECT subenabled OR active FROM pg_subscription, pg_replication_slots WHERE slot_name = subslotname') == f ]]; do sleep 0.05; done
      for _ in {1..20}; do echo "SELECT pg_logical_emit_message(true, '', ''); SELECT pg_switch_wal();"; done | psql -q
  - {session: control-room, as: app, sql: SELECT count(*) FROM passages WHERE gantry_id = 2}
symptom:
  kind: check
  name: old log segments kept after a checkpoint
  sql: CHECKPOINT; SELECT count(*) FROM pg_ls_waldir() WHERE name < pg_walfile_name(pg_current_wal_lsn())
  max: 8
settle: 20
keep:
  sessions: [control-room]
  checks:
    - name: the archive still has a slot to read from
      sql: SELECT count(*) > 0 FROM pg_replication_slots WHERE slot_type = 'logical' AND wal_status <> 'lost'
      rows: [[true]]
    - name: the archive holds every passage as it was recorded
      as: admin
      sql: |
        CREATE TEMPORARY TABLE archived (id int, plate text, pence int);
        COPY archived FROM PROGRAM 'psql -X -U admin -d history -c "COPY (SELECT id, plate, pence FROM passages) TO STDOUT"';
        SELECT count(*), sum(pence), max(plate) FILTER (WHERE id = 501) FROM archived
      rows: [[800, 256800, WOB-ZK 2950 E]]
    - name: new passages will reach the archive
      as: admin
      sql: |
        SELECT count(*) > 0 FROM pg_subscription s
        JOIN pg_replication_slots r ON r.slot_name = s.subslotname AND r.wal_status <> 'lost'
        JOIN pg_publication_tables t ON t.pubname = ANY (s.subpublications) AND t.tablename = 'passages'
        WHERE s.subenabled
      rows: [[true]]
