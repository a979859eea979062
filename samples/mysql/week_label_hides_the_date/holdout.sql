SELECT mode, count(*) AS line_count, sum(units) AS units,
       (SELECT sum(units) FROM dispatches WHERE iso_week = 202209) AS all_modes,
       (SELECT max(units) FROM dispatches WHERE iso_week = 202209) AS largest_line
FROM dispatches
WHERE iso_week = 202209
GROUP BY mode
ORDER BY mode;
