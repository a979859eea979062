SELECT purpose, count(*) FROM visits WHERE booked_for >= today() - 14 GROUP BY 1 ORDER BY 2 DESC;
