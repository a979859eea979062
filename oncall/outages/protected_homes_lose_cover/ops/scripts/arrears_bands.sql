SELECT pence / 50000 * 500 AS from_pounds, count(*) FROM arrears GROUP BY 1 ORDER BY 1;
