SELECT name, vaccine, given_on FROM pet_cards WHERE household_id = 2894 ORDER BY pet_id, given_on, vaccine;

SELECT p.name, (SELECT max(a.starts_at) FROM appointments a WHERE a.pet_id = p.id) AS last_visit
FROM pets p WHERE p.household_id = 2894 ORDER BY p.id;
