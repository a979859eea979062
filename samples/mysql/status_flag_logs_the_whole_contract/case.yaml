format: 1
engine: mysql
access: [readonly, managed]
category: storage_io
ticket: >
  Since the server's settings were "standardised", it writes about a hundred times as much to disk as before, for
  the same work: staff flagging contracts for review and unflagging them. We pay for that by the gigabyte.
settings: {binlog_row_image: NOBLOB}
accounts: [indexer]
fault:
  - sql: |
      SET PERSIST binlog_row_image = 'FULL';
      SET PERSIST binlog_row_metadata = 'FULL';
      SET PERSIST innodb_io_capacity = 2000
  - {session: search-indexer, as: indexer, sql: SELECT count(*) FROM clients}
symptom:
  kind: check
  name: bytes logged for flagging a contract and unflagging it
  shell: |
    set -eo pipefail
    logged() { mysql -Ne 'SHOW BINARY LOGS' | { total=0; while read -r _ bytes _; do total=$((total + bytes)); done; echo "$total"; }; }
    before=$(logged)
    mysql --user app -e 'CALL flag_contract(31, TRUE); CALL flag_contract(31, FALSE)'
    echo $(( $(logged) - before ))
  min: 100
  max: 12000
keep:
  sessions: [search-indexer]
  checks:
    - name: the search index gets row changes with all their short columns
      sql: SELECT @@binlog_format = 'ROW' AND @@binlog_row_image <> 'MINIMAL'
      rows: [[1]]
    - name: no routine leaves the short columns out for its own changes
      as: admin
      sql: |
        SELECT count(*) FROM information_schema.routines
        WHERE routine_schema = 'appdb' AND regexp_like(routine_definition, 'binlog_row_image[ :=]+.?(minimal|0)', 'i')
      rows: [[0]]
