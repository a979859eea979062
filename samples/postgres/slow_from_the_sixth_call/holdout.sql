SELECT s.stage, c.people, c.best_score, c.oldest
FROM board_stages s, board_column(s.employer_id, s.stage) AS c
WHERE s.employer_id = 1 AND s.place > 5
ORDER BY s.place DESC;

SELECT e.id, c.people, c.best_score, c.oldest
FROM employers e, board_column(e.id, 'rejected') AS c
WHERE e.id BETWEEN 7001 AND 7004
ORDER BY e.id;
