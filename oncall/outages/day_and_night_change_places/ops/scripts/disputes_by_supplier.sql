-- SW-72
SELECT s.name, d.state, count(*) FROM read_disputes d JOIN suppliers s ON s.code = d.supplier GROUP BY 1, 2 ORDER BY 1, 2;
