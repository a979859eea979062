format: 1
engine: mysql
access: [readonly, managed]
category: query_logic
difficulty: compound
ticket: >
  Giving to our big winter appeal has been slow since the last release, and so has the thank-you page, which shows
  what the donor has given before. Some people give up before it finishes.
fault:
  - sql: DROP TRIGGER gifts_keep_total
  - sql: |
      CREATE TRIGGER gifts_keep_total AFTER INSERT ON gifts FOR EACH ROW
      UPDATE appeals
      SET raised_pence = (SELECT coalesce(sum(pence), 0) FROM gifts WHERE appeal_id = NEW.appeal_id AND NOT is_pledge)
      WHERE id = NEW.appeal_id
  - sql: ALTER TABLE gifts DROP INDEX gifts_history, ADD INDEX gifts_history (given_at, donor_id)
  - {session: giving-page, as: app, copies: 2, sql: SELECT title FROM appeals}
symptom: {kind: slow}
keep:
  checks:
    - name: a total counts gifts and refunds, and no pledge
      sql: |
        SELECT raised_pence INTO @before FROM appeals WHERE id = 2;
        INSERT INTO gifts (id, appeal_id, donor_id, pence, is_pledge, given_at, message) VALUES
          (800001, 2, 5, 700, FALSE, '2025-12-02 10:00:00', ''), (800002, 2, 6, 9000, TRUE, '2025-12-02 10:01:00', ''),
          (800003, 2, 5, -200, FALSE, '2025-12-02 10:02:00', '');
        SELECT raised_pence - @before FROM appeals WHERE id = 2
      rows: [[500]]
