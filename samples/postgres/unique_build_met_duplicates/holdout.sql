SELECT id, full_name, registered_on FROM anglers WHERE lower(email) = lower('ANGLER19507@example.com');
SELECT id, full_name, registered_on FROM anglers WHERE lower(email) = lower('angler263@example.com');
SELECT id, full_name, registered_on FROM anglers WHERE lower(email) = lower('stranger@example.com');
