SELECT p.name, p.phone, held.boxes, held.doses
FROM pharmacies p,
     LATERAL (SELECT count(*) AS boxes, sum(doses) AS doses FROM packs WHERE pharmacy_id = p.id AND recall_id = 1) AS held
WHERE p.depot_no = 39
ORDER BY p.id;
