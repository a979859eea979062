format: 1
engine: mysql
versions: "<9"
access: [readonly, managed]
category: configuration
difficulty: compound
ticket: >
  Since our conveyancing system was rebuilt on a new server, the office can't file a sealed bundle for any of this
  week's sales. Small bundles for older sales went through when we tried them. Two completions are waiting on it.
accounts: [scanner]
fault:
  - sql: |
      ALTER TABLE bundles MODIFY registry_ref varchar(16) NOT NULL;
      SET PERSIST max_allowed_packet = 1048576
  - session: post-room-scanner
    as: scanner
    sql: SELECT count(*) FROM scans
symptom: {kind: error, code: 1301}
keep:
  checks:
    - name: the largest bundle and the longest reference are stored whole
      sql: |
        BEGIN;
        INSERT INTO bundles VALUES (9002, 7, repeat('R', 36), repeat('x', 4000000));
        SELECT char_length(registry_ref), length(content) FROM bundles WHERE id = 9002
      rows: [[36, 4000000]]
