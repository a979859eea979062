SELECT y.ship_year, y.line_count, y.sold,
       y.sold - (SELECT p.sold FROM supplier_years p WHERE p.suppkey = 23 AND p.ship_year = y.ship_year - 1) AS growth,
       (SELECT sum(a.sold) FROM supplier_years a WHERE a.suppkey = 23) AS all_years,
       (SELECT max(b.sold) FROM supplier_years b WHERE b.suppkey = 23) AS best_year
FROM supplier_years y
WHERE y.suppkey = 23
ORDER BY y.ship_year;
