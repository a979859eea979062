SELECT id, lift_id, phase, raised_at FROM callouts WHERE phase IN ('open', 'reopened') ORDER BY raised_at, id;

SELECT raised_at, minutes_on_site, left(report, 28) FROM callouts WHERE lift_id = 1431 ORDER BY raised_at, id;
