format: 1
engine: postgres
access: [readonly]
category: integrity
family: torn_page
difficulty: hard
ticket: >
  Since Tuesday's power cut, the statement for donors in the spring appeal fails with an error, and so does the
  nightly backup. Taking new donations works, which is a mercy in the middle of the appeal.
fault:
  - corrupt: {table: donations, page: 17}
  - session: donation-page
    as: app
    copies: 2
    sql: SELECT id, title FROM appeals WHERE open
symptom:
  - {kind: error, code: XX001}
  - kind: check
    name: exit status of a backup
    shell: pg_basebackup --target blackhole --wal-method none --checkpoint fast >/dev/null 2>&1; echo $?
    max: 0
keep:
  sessions: [donation-page]
  checks:
    - name: the indexes lead to each donation once, and to no other
      sql: |
        SET enable_seqscan = off;
        SET enable_bitmapscan = off;
        SELECT (SELECT count(*) FROM generate_series(1, 6000) AS n,
                     LATERAL (SELECT * FROM donations WHERE id = n OFFSET 0) AS d),
               (SELECT count(*) FILTER (WHERE d.donor_id = n) || ' of ' || count(*) FROM generate_series(1, 900) AS n,
                     LATERAL (SELECT * FROM donations WHERE donor_id = n OFFSET 0) AS d)
      rows: [[6000, 6000 of 6000]]
