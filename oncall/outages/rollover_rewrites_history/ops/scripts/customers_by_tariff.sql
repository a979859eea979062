-- For the board's margin figures.
SELECT t.name, count(*) FROM agreements a JOIN tariffs t ON t.id = a.tariff_id WHERE daterange(a.valid_from, a.valid_to) @> today() GROUP BY 1;
