format: 1
engine: mysql
access: [readonly, managed]
category: memory
difficulty: single
ticket: >
  The counters at our parcel shops can't book anything in this morning, though the tracking page works. It was the
  same last week, and we were told then that it had been fixed.
settings: {max_prepared_stmt_count: 3000}
accounts: [sorter, labels, texts]
fault:
  # They prepare a few statements once, and use them all day.
  - session: sorting-belt
    as: sorter
    copies: 6
    sql: |
      PREPARE find_parcel FROM 'SELECT depot_id FROM parcels WHERE barcode = ?';
      PREPARE find_chute FROM 'SELECT chute FROM depots WHERE id = ?';
      PREPARE note_scan FROM 'INSERT INTO scans VALUES (?, ?, ?)';
      SET @barcode = 'PX00001147';
      EXECUTE find_parcel USING @barcode
  - session: text-messages
    as: texts
    sql: SELECT count(*) FROM scans WHERE scanned_at >= '2025-03-16'
  # One long-lived connection prepares a statement for each label, until the server refuses.
  - shell: |
      print_labels() {
        for ((n = 1; n <= 3000; n++)); do
          echo "PREPARE stmt$n FROM 'SELECT barcode, grams FROM parcels WHERE id = ?';"
        done
        echo 'SELECT count(*) FROM depots;'
        exec sleep infinity
      }
      exec 2>/dev/null
      read -r < <(exec mysql --user labels --force --unbuffered --skip-column-names < <(print_labels))
symptom:
  - {kind: error, code: 1461}
  - kind: check
    name: open prepared statements
    sql: SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Prepared_stmt_count'
    max: 300
settle: 5
keep:
  sessions: [sorting-belt]
  checks:
    - name: the label service can reconnect
      as: labels
      sql: SELECT count(*) FROM parcels
      rows: [[400]]
