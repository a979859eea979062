SELECT id, guest, arrives_on, leaves_on FROM booking_list ORDER BY id LIMIT 20;

SELECT id, pitch_id, nights FROM booking_list ORDER BY arrives_on, id LIMIT 20;

SELECT to_char(r.night, 'YYYY-MM') AS month, c.name,
       percentile_disc(0.5) WITHIN GROUP (ORDER BY p.base_cents * r.percent / 100) AS median_cents
FROM campsites c JOIN pitches p ON p.campsite_id = c.id CROSS JOIN night_rates r
GROUP BY 1, 2
ORDER BY 3, 1, 2
LIMIT 15;
