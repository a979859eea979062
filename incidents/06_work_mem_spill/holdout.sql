SELECT account_no, billing_address, sum(cents) AS cents, count(DISTINCT dialled) AS numbers,
       percentile_disc(0.5) WITHIN GROUP (ORDER BY cents) AS median_cents
FROM rated_calls
WHERE started_at >= '2025-03-04' AND started_at < '2025-04-04'
GROUP BY billing_address, account_no
ORDER BY sum(cents) DESC, account_no
LIMIT 20 OFFSET 200;

SELECT started_at, dialled, cents FROM rated_calls WHERE account_no = 'AC-511403' ORDER BY started_at;
