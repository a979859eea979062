format: 1
engine: mysql
access: [readonly]
category: replication
difficulty: hard
ticket: >
  Nobody who joined the gym since yesterday lunchtime can be found at the front desks, though they have paid and the
  sign-up site shows them. We are letting them in on trust.
replica: true
accounts: [turnstile]
fault:
  # The latest sign-ups are taken back, and arrive again after the stray write.
  - sql: |
      DELETE FROM payments WHERE member_id > 1180;
      DELETE FROM members WHERE id > 1180
  - as: admin@replica
    sql: |
      SET SESSION sql_log_bin = 0;
      INSERT INTO members VALUES (1181, 1, 'Test Testerson', 'test@example.com', 'off-peak', '2025-01-14')
  - sql: |
      INSERT INTO members
      SELECT 1180 + n, 1 + n % 3, concat('Member ', 1180 + n), concat('member', 1180 + n, '@example.com'), 'full', '2025-01-14'
      FROM (SELECT id AS n FROM members WHERE id <= 20) AS latest ORDER BY n;
      INSERT INTO payments SELECT id, '2025-01-14', 3900 FROM members WHERE id > 1180
  - session: turnstile
    as: turnstile@replica
    copies: 3
    sql: SELECT plan FROM members WHERE id = 412
symptom:
  kind: check
  name: members missing from the replica
  shell: |
    count() { "$@" --skip-column-names --execute 'SELECT count(*) FROM members'; }
    echo $(($(count mysql) - $(count on-replica mysql)))
  min: 0
  max: 0
settle: 3
keep:
  sessions: [turnstile]
  checks:
    - name: the application can't write to the replica
      as: app@replica
      sql: DELETE FROM visits WHERE member_id = 1
      error: 1290
