format: 1
engine: mysql
access: [readonly, managed]
category: storage_space
difficulty: hard
ticket: >
  The morning import of meter readings fails, saying that a table is full, so today's bills will be estimates. I'm
  told that there was an alert in the night and that it was dealt with.
disks: {data: 192MiB}
accounts: [billing]
fault:
  - shell: |
      mysql --user diagbench --execute "SET sql_log_off = ON; SET PERSIST general_log_file = '$DB_ROOT/data/trace.log', general_log = ON"
  - fill:
      file: data/trace.log
      line: "2025-02-11T02:14:07.118204Z\t   41 Query\tSELECT serial, tariff FROM meters WHERE id = 312"
      unlink: true
  - session: billing-run
    as: billing
    sql: SELECT tariff, count(*) FROM meters GROUP BY tariff
symptom:
  - {kind: error, code: 1114}
  - kind: check
    name: MB free for data
    shell: df -Pm "$DB_ROOT/data" | tail -n 1 | tr -s ' ' | cut -d ' ' -f 4
    min: 10
  - kind: check
    name: statement logs growing on the data volume
    sql: |
      SELECT @@general_log AND (FIND_IN_SET('TABLE', @@log_output) OR FIND_IN_SET('FILE', @@log_output)
        AND (@@general_log_file NOT LIKE '/%' OR @@general_log_file LIKE concat(@@datadir, '%')))
    max: 0
keep:
  sessions: [billing-run]
