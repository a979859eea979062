SELECT m.mode,
       (SELECT sum(charge) FROM freight f
        WHERE f.mode = m.mode AND shipped_on >= '2022-11-01' AND shipped_on < '2022-12-01') AS charged,
       (SELECT count(*) FROM freight f
        WHERE f.mode = m.mode AND returned AND shipped_on >= '2022-11-01' AND shipped_on < '2022-12-01') AS returns
FROM (SELECT DISTINCT mode FROM freight WHERE shipped_on >= '2022-11-01' AND shipped_on < '2022-12-01') AS m
ORDER BY m.mode;
