format: 1
engine: mysql
access: [readonly, managed]
category: concurrency
difficulty: hard
ticket: >
  Since we began handing out new loyalty cards, tills fail with "try restarting transaction" when two of them serve
  first-time customers at once, although the cards are different. Regulars are not affected. It is a poor welcome.
fault:
  - sql: DROP PROCEDURE fetch_points
  - sql: |
      CREATE PROCEDURE fetch_points(p_card int, OUT p_points int)
      SELECT max(points) INTO p_points FROM balances WHERE card_no = p_card FOR UPDATE
  - {session: menu-screens, as: app, copies: 2, sql: "SELECT title, cost FROM rewards"}
symptom: {kind: error, code: 1213}
keep:
  checks:
    - name: any new card can make its first purchase
      sql: |
        BEGIN;
        CALL fetch_points(880123, @points);
        CALL save_points(880123, @points, coalesce(@points, 0) + 7);
        SELECT points FROM balances WHERE card_no = 880123
      rows: [[7]]
    - name: no till sees points that were never saved
      sql: SELECT @@transaction_isolation <> 'READ-UNCOMMITTED'
      rows: [[1]]
