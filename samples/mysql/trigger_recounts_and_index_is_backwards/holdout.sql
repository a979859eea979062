BEGIN;
INSERT INTO gifts (id, appeal_id, donor_id, pence, is_pledge, given_at, message)
VALUES (700002, 3, 8642, 900, FALSE, '2025-12-03 09:10:00', 'For the roof');
SELECT title, raised_pence FROM appeals WHERE id = 3;
SELECT given_at, pence, is_pledge FROM gifts WHERE donor_id = 8642 ORDER BY given_at DESC, id DESC;
SELECT count(*) AS times, sum(pence) AS given FROM gifts WHERE donor_id = 8642 AND NOT is_pledge;
ROLLBACK;
