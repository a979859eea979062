SET cte_max_recursion_depth = 5000;

-- The chain

CREATE TABLE numbers (n int PRIMARY KEY);
INSERT INTO numbers WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 4000) SELECT n FROM s;

CREATE TABLE countries (code char(2) PRIMARY KEY, name varchar(40) NOT NULL, vat_percent decimal(4, 1) NOT NULL);
INSERT INTO countries VALUES ('PT', 'Portugal', 6), ('ES', 'Spain', 10), ('IE', 'Ireland', 13.5), ('FR', 'France', 10), ('DE', 'Germany', 7),
  ('AT', 'Austria', 10), ('IT', 'Italy', 10), ('NL', 'Netherlands', 9);
CREATE TABLE brands (id int PRIMARY KEY, name varchar(40) NOT NULL, stars tinyint NOT NULL);
INSERT INTO brands VALUES (1, 'Larkmoor Grand', 5), (2, 'Larkmoor', 4), (3, 'Perch by Larkmoor', 3);
CREATE TABLE properties (id int PRIMARY KEY, code varchar(6) NOT NULL UNIQUE, city varchar(40) NOT NULL, country char(2) NOT NULL, brand_id int NOT NULL,
  FOREIGN KEY (country) REFERENCES countries (code), FOREIGN KEY (brand_id) REFERENCES brands (id));
INSERT INTO properties VALUES (1, 'LIS', 'Lisbon', 'PT', 1), (2, 'OPO', 'Porto', 'PT', 2), (3, 'DUB1', 'Dublin', 'IE', 2), (4, 'MAD', 'Madrid', 'ES', 1),
  (5, 'SVQ', 'Seville', 'ES', 3), (6, 'LYS', 'Lyon', 'FR', 2), (7, 'NTE', 'Nantes', 'FR', 3), (8, 'HAM', 'Hamburg', 'DE', 2),
  (9, 'VIE', 'Vienna', 'AT', 1), (10, 'TRN', 'Turin', 'IT', 2), (11, 'BLQ', 'Bologna', 'IT', 3), (12, 'RTM', 'Rotterdam', 'NL', 3);
CREATE TABLE room_types (id int PRIMARY KEY, name varchar(30) NOT NULL, sleeps tinyint NOT NULL, square_metres smallint NOT NULL);
INSERT INTO room_types VALUES (1, 'Single', 1, 16), (2, 'Double', 2, 22), (3, 'Superior twin', 2, 28), (4, 'Junior suite', 4, 41);
CREATE TABLE rooms (id int PRIMARY KEY, property_id int NOT NULL, door varchar(5) NOT NULL, room_type_id int NOT NULL, UNIQUE KEY (property_id, door));
INSERT INTO rooms SELECT n, 1 + (n - 1) % 12, 101 + (n - 1) DIV 60 * 100 + (n - 1) DIV 12 % 5, 1 + (n - 1) DIV 12 % 4 FROM numbers WHERE n <= 240;
CREATE TABLE amenities (id int PRIMARY KEY, name varchar(40) NOT NULL);
INSERT INTO amenities VALUES (1, 'Pool'), (2, 'Gym'), (3, 'Car park'), (4, 'Roof bar'), (5, 'Bicycles'), (6, 'Sauna');
CREATE TABLE property_amenities (property_id int, amenity_id int, is_free bool NOT NULL, PRIMARY KEY (property_id, amenity_id));
INSERT INTO property_amenities SELECT p.id, a.id, a.id <> 3 FROM properties p JOIN amenities a ON (p.id + a.id) % 3 > 0;
CREATE TABLE guests (id int PRIMARY KEY, first_name varchar(30) NOT NULL, last_name varchar(30) NOT NULL, email varchar(90) NOT NULL, country char(2) NOT NULL, KEY (email));
INSERT INTO guests SELECT n, f, l, LOWER(CONCAT(f, '.', l, n % 97, '@example.', ELT(1 + n % 3, 'com', 'org', 'net'))), ELT(1 + n % 8, 'PT', 'ES', 'IE', 'FR', 'DE', 'AT', 'IT', 'NL')
FROM (SELECT n, ELT(1 + n % 13, 'Ana', 'Bram', 'Chiara', 'Declan', 'Elke', 'Farid', 'Greta', 'Hugo', 'Ines', 'Jonas', 'Katrin', 'Luca', 'Maeve') AS f,
             ELT(1 + n % 17, 'Almeida', 'Bakker', 'Conti', 'Doyle', 'Egger', 'Fontaine', 'Garrido', 'Huber', 'Ibarra', 'Jansen', 'Keane', 'Lemaire', 'Moretti', 'Nunes', 'Ortiz', 'Peters', 'Quinn') AS l
      FROM numbers WHERE n <= 2000) g;
CREATE TABLE guest_preferences (guest_id int, topic varchar(20), wish varchar(40) NOT NULL, PRIMARY KEY (guest_id, topic));
INSERT INTO guest_preferences SELECT n * 3, ELT(1 + n % 3, 'pillow', 'floor', 'diet'), ELT(1 + n % 3, 'firm, no feathers', 'high, away from the lift', 'vegetarian') FROM numbers WHERE n <= 500;
CREATE TABLE marketing_consents (guest_id int PRIMARY KEY, by_email bool NOT NULL, by_sms bool NOT NULL, given_on date NOT NULL);
INSERT INTO marketing_consents SELECT n * 2, n % 5 > 0, n % 4 = 0, '2025-01-06' + INTERVAL n % 400 DAY FROM numbers WHERE n <= 800;
CREATE TABLE companies (id int PRIMARY KEY, name varchar(60) NOT NULL, terms_days smallint NOT NULL);
INSERT INTO companies VALUES (1, 'Norvane Shipping', 30), (2, 'Altabrisa Air Crew', 14), (3, 'Kestrow Pharma', 45), (4, 'Tessaly Consulting', 30), (5, 'Orbelle Touring', 21);
CREATE TABLE departments (id int PRIMARY KEY, name varchar(30) NOT NULL, cost_centre char(4) NOT NULL);
INSERT INTO departments VALUES (1, 'Front office', '1100'), (2, 'Housekeeping', '1200'), (3, 'Food and drink', '2100'), (4, 'Engineering', '4100');
CREATE TABLE staff (id int PRIMARY KEY, badge char(6) NOT NULL UNIQUE, property_id int NOT NULL, department_id int NOT NULL, hired_on date NOT NULL);
INSERT INTO staff SELECT n, CONCAT('B', 41000 + n * 7), 1 + n % 12, 1 + n DIV 12 % 4, '2019-02-01' + INTERVAL n * 13 DAY FROM numbers WHERE n <= 180;
CREATE TABLE staff_rotas (staff_id int, work_date date, shift enum('early', 'late', 'night') NOT NULL, PRIMARY KEY (staff_id, work_date));
INSERT INTO staff_rotas SELECT s.id, '2026-03-08' + INTERVAL n DAY, 1 + (s.id + n) % 3 FROM staff s JOIN numbers ON n <= 5;
CREATE TABLE exchange_rates (currency char(3), valid_from date, per_euro decimal(10, 4) NOT NULL, PRIMARY KEY (currency, valid_from));
INSERT INTO exchange_rates VALUES ('GBP', '2026-02-01', 0.8621), ('GBP', '2026-03-01', 0.8574), ('USD', '2026-03-01', 1.1432), ('CHF', '2026-03-01', 0.9388), ('JPY', '2026-03-01', 171.24);
CREATE TABLE feature_flags (name varchar(40) PRIMARY KEY, is_on bool NOT NULL, owner varchar(20) NOT NULL);
INSERT INTO feature_flags VALUES ('page_engineers', 0, 'Estates'), ('mobile_keys', 1, 'Access'), ('upsell_banner', 1, 'Web'), ('paperless_folio', 0, 'Front office');
CREATE TABLE mail_templates (name varchar(40), language char(2), subject varchar(120) NOT NULL, PRIMARY KEY (name, language));
INSERT INTO mail_templates VALUES ('confirmation', 'en', 'Your stay is confirmed'), ('confirmation', 'de', 'Ihre Buchung ist bestätigt'),
  ('confirmation', 'pt', 'A sua reserva está confirmada'), ('free_night', 'en', 'A free night, on us'), ('survey', 'en', 'How was your stay?');

-- Folios and the night audit

CREATE TABLE audit_calendar (id tinyint PRIMARY KEY, business_date date NOT NULL);
INSERT INTO audit_calendar VALUES (1, '2026-03-10');
CREATE TABLE audit_settings (property_id int PRIMARY KEY, city_tax_cents int NOT NULL, trial_run bool NOT NULL);
INSERT INTO audit_settings SELECT id, 200 + id % 5 * 50, country IN ('PT', 'IT', 'AT', 'ES') FROM properties;
CREATE TABLE folios (id int AUTO_INCREMENT PRIMARY KEY, token char(20) UNIQUE, property_id int NOT NULL, guest_id int NOT NULL, company_id int,
  open_room_id int UNIQUE, opened_on date NOT NULL, closed_on date);
INSERT INTO folios (id, property_id, guest_id, company_id, open_room_id, opened_on, closed_on)
SELECT n, 1 + (n - 1) % 12, n * 3, IF(n % 7 < 2, 1 + n % 5, NULL), IF(n > 240, n - 240, NULL),
       '2026-03-10' - INTERVAL IF(n > 240, 1 + n % 5 % 3, 5 + n % 5) DAY, IF(n > 240, NULL, '2026-03-10' - INTERVAL 3 + n % 5 DAY)
FROM numbers WHERE n <= 480;
CREATE TABLE folio_rooms (id int AUTO_INCREMENT PRIMARY KEY, folio_id int NOT NULL, nightly_cents int NOT NULL, FOREIGN KEY (folio_id) REFERENCES folios (id));
INSERT INTO folio_rooms (folio_id, nightly_cents) SELECT f.id, 9500 + f.id * 37 % 23 * 500 FROM folios f JOIN numbers ON n <= 1 + (f.id % 11 < 2) ORDER BY f.id;
CREATE TABLE folio_lines (id int AUTO_INCREMENT PRIMARY KEY, token char(20) UNIQUE, folio_id int NOT NULL, business_date date NOT NULL,
  kind enum('room', 'tax', 'extra', 'goodwill', 'reversal', 'card', 'to_company') NOT NULL, cents int NOT NULL, reverses_line_id int UNIQUE,
  posted_by varchar(20) NOT NULL, KEY (business_date), FOREIGN KEY (folio_id) REFERENCES folios (id));
INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by)
SELECT f.id, f.opened_on + INTERVAL n - 1 DAY AS night, k.kind, IF(k.kind = 'room', r.nightly_cents, s.city_tax_cents), 'audit'
FROM folios f JOIN folio_rooms r ON r.folio_id = f.id JOIN audit_settings s USING (property_id)
JOIN numbers ON n <= 3 AND n <= DATEDIFF(COALESCE(f.closed_on, '2026-03-10'), f.opened_on) CROSS JOIN (SELECT 'room' AS kind UNION ALL SELECT 'tax') k
ORDER BY night, f.id, r.id, k.kind;
CREATE TABLE city_ledger (id int AUTO_INCREMENT PRIMARY KEY, company_id int NOT NULL, folio_id int NOT NULL, kind enum('invoice', 'credit_note') NOT NULL, cents int NOT NULL,
  KEY (folio_id), CONSTRAINT city_ledger_sign CHECK (kind = 'invoice' OR cents < 0));
INSERT INTO city_ledger (company_id, folio_id, kind, cents)
SELECT f.company_id, f.id, 'invoice', SUM(l.cents) FROM folios f JOIN folio_lines l ON l.folio_id = f.id
WHERE f.closed_on IS NOT NULL AND f.company_id IS NOT NULL AND l.kind = 'room' GROUP BY f.id;
INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by) SELECT f.id, f.closed_on, 'to_company', -c.cents, 'desk' FROM city_ledger c JOIN folios f ON f.id = c.folio_id;
INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by)
SELECT f.id, f.closed_on, 'card', -SUM(l.cents), 'desk' FROM folios f JOIN folio_lines l ON l.folio_id = f.id WHERE f.closed_on IS NOT NULL GROUP BY f.id;
CREATE TABLE card_refunds (id int AUTO_INCREMENT PRIMARY KEY, folio_id int NOT NULL, cents int NOT NULL CHECK (cents > 0), note varchar(120), paid_in char(20), KEY (paid_in), KEY (folio_id));
CREATE TABLE audit_worksheet (property_id int PRIMARY KEY, room_cents bigint NOT NULL);
CREATE TABLE audit_runs (business_date date PRIMARY KEY, trial_cents bigint NOT NULL, final_cents bigint NOT NULL);
CREATE TABLE revenue_days (property_id int, business_date date, room_cents bigint NOT NULL, PRIMARY KEY (property_id, business_date));
INSERT INTO revenue_days SELECT f.property_id, l.business_date, SUM(l.cents) FROM folio_lines l JOIN folios f ON f.id = l.folio_id WHERE l.kind = 'room' GROUP BY 1, 2;
INSERT INTO audit_runs SELECT business_date, SUM(room_cents * trial_run), SUM(room_cents) FROM revenue_days JOIN audit_settings USING (property_id) GROUP BY 1;
CREATE TABLE revenue_adjustments (id int AUTO_INCREMENT PRIMARY KEY, property_id int NOT NULL, cents bigint NOT NULL, note varchar(120));
CREATE TABLE ledger_accounts (code char(4) PRIMARY KEY, name varchar(40) NOT NULL, side enum('debit', 'credit') NOT NULL);
INSERT INTO ledger_accounts VALUES ('1200', 'Guest ledger', 'debit'), ('1210', 'City ledger', 'debit'), ('2300', 'City tax payable', 'credit'), ('2450', 'Gift cards', 'credit'), ('4000', 'Room revenue', 'credit');
CREATE TABLE outlets (id int PRIMARY KEY, property_id int NOT NULL, name varchar(40) NOT NULL, seats smallint NOT NULL);
INSERT INTO outlets SELECT id, id, CONCAT(ELT(brand_id, 'The Terrace', 'Brasserie', 'Corner Bar'), ' ', city), 120 - 25 * brand_id FROM properties;
CREATE TABLE menu_items (id int PRIMARY KEY, name varchar(40) NOT NULL, cents int NOT NULL);
INSERT INTO menu_items VALUES (1, 'Breakfast', 1900), (2, 'Club sandwich', 1650), (3, 'House wine, glass', 750), (4, 'Espresso', 320), (5, 'Soup of the day', 890), (6, 'Still water', 400);

DELIMITER //
CREATE TRIGGER folio_lines_open_only BEFORE INSERT ON folio_lines FOR EACH ROW
BEGIN
  IF (SELECT closed_on FROM folios WHERE id = NEW.folio_id FOR SHARE) IS NOT NULL THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'the folio is closed';
  END IF;
END//
CREATE PROCEDURE post_night(p_date date, p_trial bool)
BEGIN
  INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by)
  SELECT f.id, p_date, k.kind, IF(k.kind = 'room', r.nightly_cents, s.city_tax_cents), 'audit'
  FROM folios f JOIN folio_rooms r ON r.folio_id = f.id JOIN audit_settings s ON s.property_id = f.property_id
  CROSS JOIN (SELECT 'room' AS kind UNION ALL SELECT 'tax') k
  WHERE f.open_room_id IS NOT NULL AND (s.trial_run OR NOT p_trial)
  ORDER BY f.id, r.id, k.kind;
  DELETE FROM audit_worksheet;
  INSERT INTO audit_worksheet (property_id, room_cents)
  SELECT f.property_id, SUM(l.cents)
  FROM folio_lines l JOIN folios f ON f.id = l.folio_id LEFT JOIN folio_lines o ON o.id = l.reverses_line_id
  WHERE l.business_date = p_date AND COALESCE(o.kind, l.kind) = 'room'
  GROUP BY f.property_id;
END//
CREATE PROCEDURE run_night_audit()
BEGIN
  DECLARE v_date date;
  DECLARE v_trial bigint;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
  SELECT business_date INTO v_date FROM audit_calendar WHERE id = 1;
  START TRANSACTION;
  CALL post_night(v_date, TRUE);
  SELECT COALESCE(SUM(room_cents), 0) INTO v_trial FROM audit_worksheet JOIN audit_settings USING (property_id) WHERE trial_run;
  ROLLBACK;
  START TRANSACTION;
  UPDATE audit_calendar SET business_date = v_date + INTERVAL 1 DAY WHERE id = 1;
  CALL post_night(v_date, FALSE);
  INSERT INTO revenue_days SELECT property_id, v_date, room_cents FROM audit_worksheet;
  INSERT INTO audit_runs SELECT v_date, v_trial, SUM(room_cents) FROM audit_worksheet;
  COMMIT;
END//
CREATE PROCEDURE turn_over_room(p_token char(20), p_room int, p_guest int, p_company int, p_nightly_cents int, p_rooms int)
BEGIN
  DECLARE v_date date;
  DECLARE v_folio, v_property, v_company, v_total, v_rooms int;
  SELECT business_date INTO v_date FROM audit_calendar WHERE id = 1 FOR SHARE;
  SELECT id, property_id, company_id INTO v_folio, v_property, v_company FROM folios WHERE open_room_id = p_room FOR UPDATE;
  SELECT COALESCE(SUM(l.cents), 0), COALESCE(SUM(IF(COALESCE(o.kind, l.kind) = 'room', l.cents, 0)), 0) INTO v_total, v_rooms
  FROM folio_lines l LEFT JOIN folio_lines o ON o.id = l.reverses_line_id WHERE l.folio_id = v_folio;
  IF v_company IS NOT NULL THEN
    INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by) VALUES (v_folio, v_date, 'to_company', -v_rooms, 'desk');
    INSERT INTO city_ledger (company_id, folio_id, kind, cents) VALUES (v_company, v_folio, 'invoice', v_rooms);
    SET v_total = v_total - v_rooms;
  END IF;
  INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by) VALUES (v_folio, v_date, 'card', -v_total, 'desk');
  UPDATE folios SET open_room_id = NULL, closed_on = v_date WHERE id = v_folio;
  INSERT INTO folios (token, property_id, guest_id, company_id, open_room_id, opened_on)
  VALUES (p_token, v_property, p_guest, (SELECT id FROM companies WHERE id = p_company), p_room, v_date);
  SET v_folio = LAST_INSERT_ID();
  INSERT INTO folio_rooms (folio_id, nightly_cents) SELECT v_folio, p_nightly_cents FROM numbers WHERE n <= p_rooms;
END//
DELIMITER ;

-- Rates and direct reservations

CREATE TABLE rate_plans (id int PRIMARY KEY, name varchar(30) NOT NULL, percent_off tinyint NOT NULL, cap_cents int);
INSERT INTO rate_plans VALUES (1, 'Flexible', 0, NULL), (2, 'Member', 10, NULL), (3, 'Advance purchase', 20, NULL), (4, 'Corporate', 0, 19000);
CREATE TABLE cancellation_policies (plan_id int PRIMARY KEY, free_until_hours smallint, wording varchar(120) NOT NULL);
INSERT INTO cancellation_policies VALUES (1, 24, 'Free until the day before arrival'), (2, 24, 'Free until the day before arrival'), (3, NULL, 'No refund'), (4, 6, 'Free until noon on the day');
CREATE TABLE seasons (id int PRIMARY KEY, name varchar(30) NOT NULL, first_date date NOT NULL, last_date date NOT NULL);
INSERT INTO seasons VALUES (1, 'Winter', '2026-01-07', '2026-03-13'), (2, 'Spring', '2026-03-14', '2026-06-14'), (3, 'Summer', '2026-06-15', '2026-09-10');
CREATE TABLE rate_calendar (id int PRIMARY KEY, property_id int NOT NULL, room_type_id int NOT NULL, stay_date date NOT NULL, cents int NOT NULL,
  UNIQUE KEY (property_id, stay_date, room_type_id));
INSERT INTO rate_calendar SELECT n, 1 + (n - 1) DIV 4 % 12, 1 + (n - 1) % 4, '2026-06-19' + INTERVAL (n - 1) DIV 48 DAY, 9000 + (n - 1) % 4 * 4200 + n * 31 % 59 * 100 FROM numbers WHERE n <= 960;
CREATE TABLE rate_approvals (id int PRIMARY KEY, title varchar(60) NOT NULL, property_id int, first_date date NOT NULL, last_date date NOT NULL, floor_cents int NOT NULL);
INSERT INTO rate_approvals VALUES (208, 'Brand minimum', NULL, '2026-01-01', '2026-12-31', 8500), (214, 'Lisbon, June festivities', 1, '2026-06-19', '2026-06-24', 18500),
  (215, 'Vienna, cardiology congress', 9, '2026-06-21', '2026-06-23', 21000), (217, 'Early July minimum', NULL, '2026-07-03', '2026-07-05', 12500);
CREATE TABLE rate_floors (id int AUTO_INCREMENT PRIMARY KEY, approval_id int NOT NULL, property_id int, first_date date NOT NULL, last_date date NOT NULL, floor_cents int NOT NULL);
INSERT INTO rate_floors (approval_id, property_id, first_date, last_date, floor_cents) SELECT id, property_id, first_date, last_date, floor_cents FROM rate_approvals;
CREATE TABLE reservations (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, guest_id int NOT NULL, rate_id int NOT NULL, plan_id int NOT NULL,
  rooms tinyint NOT NULL, total_cents int NOT NULL, KEY (guest_id));
CREATE TABLE price_adjustments (id int AUTO_INCREMENT PRIMARY KEY, reservation_id int NOT NULL, credit_cents int NOT NULL, note varchar(120),
  FOREIGN KEY (reservation_id) REFERENCES reservations (id));
CREATE TABLE competitor_rates (property_id int, competitor varchar(40), stay_date date, cents int NOT NULL, PRIMARY KEY (property_id, stay_date, competitor));
INSERT INTO competitor_rates SELECT property_id, ELT(room_type_id, 'Station Inn', 'Old Town Suites'), stay_date, cents + 1300 - id % 7 * 400 FROM rate_calendar WHERE room_type_id <= 2 AND id <= 480;
CREATE TABLE promo_codes (code varchar(16) PRIMARY KEY, perk varchar(60) NOT NULL, ends_on date NOT NULL);
INSERT INTO promo_codes VALUES ('LATEOUT', 'Check-out at 14:00', '2026-12-31'), ('BREKKIE', 'Breakfast for two', '2026-08-31'), ('PEDAL', 'A day on our bicycles', '2026-10-15');

DELIMITER //
CREATE PROCEDURE apply_rate_floors()
BEGIN
  UPDATE rate_calendar c
  JOIN (SELECT r.id, MAX(f.floor_cents) AS floor_cents FROM rate_calendar r JOIN rate_floors f
        ON r.stay_date BETWEEN f.first_date AND f.last_date AND (f.property_id IS NULL OR f.property_id = r.property_id) GROUP BY r.id) due ON due.id = c.id
  SET c.cents = due.floor_cents WHERE c.cents < due.floor_cents;
END//
CREATE PROCEDURE reserve(p_token char(20), p_guest int, p_rate int, p_plan int, p_rooms int)
BEGIN
  DECLARE v_cents int;
  SELECT cents INTO v_cents FROM rate_calendar WHERE id = p_rate FOR SHARE;
  INSERT INTO reservations (token, guest_id, rate_id, plan_id, rooms, total_cents)
  SELECT p_token, p_guest, p_rate, id, p_rooms, LEAST(v_cents, COALESCE(cap_cents, v_cents)) * (100 - percent_off) DIV 100 * p_rooms FROM rate_plans WHERE id = p_plan;
END//
DELIMITER ;
CALL apply_rate_floors();
INSERT INTO reservations (token, guest_id, rate_id, plan_id, rooms, total_cents)
SELECT LEFT(SHA2(CONCAT('web', n), 256), 20), 1 + n * 11 % 2000, c.id, p.id, 1, LEAST(c.cents, COALESCE(p.cap_cents, c.cents)) * (100 - p.percent_off) DIV 100
FROM numbers JOIN rate_calendar c ON c.id = 1 + n * 53 % 960 JOIN rate_plans p ON p.id = 1 + n % 7 % 4 WHERE n <= 900 ORDER BY n;

-- Channels

CREATE TABLE channels (id int PRIMARY KEY, name varchar(30) NOT NULL, ref_prefix varchar(20) NOT NULL, last_serial int NOT NULL, commission_percent tinyint NOT NULL);
INSERT INTO channels VALUES (1, 'Roomfinch', 'RF', 418300, 18), (2, 'Tripwell', 'TW', 260300, 15), (3, 'Agency desk', 'GDS', 100000, 10);
CREATE TABLE channel_contacts (channel_id int, topic varchar(20), email varchar(80) NOT NULL, PRIMARY KEY (channel_id, topic));
INSERT INTO channel_contacts VALUES (1, 'connectivity', 'api@roomfinch.example'), (1, 'finance', 'payouts@roomfinch.example'), (2, 'connectivity', 'partners@tripwell.example');
CREATE TABLE channel_room_codes (channel_id int, room_type_id int, their_code varchar(12) NOT NULL, PRIMARY KEY (channel_id, room_type_id));
INSERT INTO channel_room_codes SELECT c.id, t.id, CONCAT(ELT(t.id, 'SGL', 'DBL', 'TWN', 'JST'), '-', c.id * 10 + t.sleeps) FROM channels c CROSS JOIN room_types t;
CREATE TABLE channel_messages (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, channel_id int NOT NULL, serial_no int NOT NULL, ref varchar(40) NOT NULL,
  action enum('book', 'cancel') NOT NULL, payload json, KEY (channel_id, serial_no, action), KEY (ref));
INSERT INTO channel_messages (token, channel_id, serial_no, ref, action)
SELECT LEFT(SHA2(CONCAT(c.name, n), 256), 20), c.id, c.last_serial - 300 + n, CONCAT(c.ref_prefix, c.last_serial - 300 + n), 'book'
FROM channels c JOIN numbers ON n <= 300 WHERE c.id <= 2 ORDER BY n, c.id;
CREATE TABLE channel_bookings (id int AUTO_INCREMENT PRIMARY KEY, channel_id int NOT NULL, ref varchar(14) NOT NULL, message_id int NOT NULL, property_id int NOT NULL,
  guest_id int NOT NULL, arrival date NOT NULL, nights tinyint NOT NULL, total_cents int NOT NULL, status enum('confirmed', 'cancelled') NOT NULL DEFAULT 'confirmed',
  UNIQUE KEY (channel_id, ref));
INSERT INTO channel_bookings (channel_id, ref, message_id, property_id, guest_id, arrival, nights, total_cents, status)
SELECT channel_id, ref, id, 1 + id * 5 % 12, 1 + id * 17 % 2000, '2026-05-01' + INTERVAL id % 29 DAY, 1 + id % 4, (1 + id % 4) * (95 + id % 83) * 100, IF(id % 13 = 0, 'cancelled', 'confirmed')
FROM channel_messages ORDER BY id;
INSERT INTO channel_messages (token, channel_id, serial_no, ref, action)
SELECT LEFT(SHA2(CONCAT('cancel', id), 256), 20), channel_id, serial_no, ref, 'cancel' FROM channel_messages WHERE id % 13 = 0;
CREATE TABLE channel_arrivals (property_id int, arrival date, expected int NOT NULL, PRIMARY KEY (property_id, arrival));
INSERT INTO channel_arrivals SELECT p.id, '2026-04-30' + INTERVAL n DAY AS d, COUNT(b.id) FROM properties p JOIN numbers ON n <= 30
LEFT JOIN channel_bookings b ON b.property_id = p.id AND b.arrival = '2026-04-30' + INTERVAL n DAY AND b.status = 'confirmed' GROUP BY p.id, n;
CREATE TABLE channel_commissions (channel_id int, booking_ref varchar(14), cents int NOT NULL, PRIMARY KEY (channel_id, booking_ref));
CREATE TABLE channel_queries (channel_id int, ref varchar(40), note varchar(200), PRIMARY KEY (channel_id, ref));

DELIMITER //
CREATE PROCEDURE take_channel_booking(p_token char(20), p_channel int, p_payload json)
BEGIN
  DECLARE v_ref varchar(40);
  DECLARE v_serial, v_message int;
  UPDATE channels SET last_serial = last_serial + 1 WHERE id = p_channel;
  SELECT CONCAT(ref_prefix, last_serial), last_serial INTO v_ref, v_serial FROM channels WHERE id = p_channel;
  INSERT INTO channel_messages (token, channel_id, serial_no, ref, action, payload) VALUES (p_token, p_channel, v_serial, v_ref, 'book', p_payload);
  SET v_message = LAST_INSERT_ID();
  INSERT INTO channel_bookings (channel_id, ref, message_id, property_id, guest_id, arrival, nights, total_cents)
  VALUES (p_channel, v_ref, v_message, p_payload->>'$.property', p_payload->>'$.guest', p_payload->>'$.arrival',
          p_payload->>'$.nights', p_payload->>'$.total_cents') AS m
  ON DUPLICATE KEY UPDATE message_id = m.message_id, property_id = m.property_id, guest_id = m.guest_id,
                          arrival = m.arrival, nights = m.nights, total_cents = m.total_cents;
  IF ROW_COUNT() = 1 THEN
    UPDATE channel_arrivals SET expected = expected + 1
    WHERE property_id = CAST(p_payload->>'$.property' AS SIGNED) AND arrival = CAST(p_payload->>'$.arrival' AS DATE);
  END IF;
END//
CREATE PROCEDURE cancel_channel_booking(p_token char(20), p_channel int, p_back int)
BEGIN
  DECLARE v_ref varchar(40);
  DECLARE v_serial int;
  SELECT last_serial - p_back INTO v_serial FROM channels WHERE id = p_channel FOR UPDATE;
  SELECT ref INTO v_ref FROM channel_messages WHERE channel_id = p_channel AND serial_no = v_serial AND action = 'book';
  INSERT INTO channel_messages (token, channel_id, serial_no, ref, action) VALUES (p_token, p_channel, v_serial, v_ref, 'cancel');
  UPDATE channel_bookings b JOIN channel_arrivals a ON a.property_id = b.property_id AND a.arrival = b.arrival
  SET b.status = 'cancelled', a.expected = a.expected - 1 WHERE b.channel_id = p_channel AND b.ref = v_ref AND b.status = 'confirmed';
END//
CREATE PROCEDURE accrue_commissions()
BEGIN
  DELETE m FROM channel_commissions m JOIN channel_bookings b ON b.channel_id = m.channel_id AND b.ref = m.booking_ref WHERE b.status = 'cancelled';
  INSERT INTO channel_commissions (channel_id, booking_ref, cents)
  SELECT b.channel_id, b.ref, b.total_cents * c.commission_percent DIV 100
  FROM channel_bookings b JOIN channels c ON c.id = b.channel_id LEFT JOIN channel_commissions m ON m.channel_id = b.channel_id AND m.booking_ref = b.ref
  WHERE b.status = 'confirmed' AND m.channel_id IS NULL;
END//
DELIMITER ;
CALL accrue_commissions();

-- Loyalty

CREATE TABLE tiers (id tinyint PRIMARY KEY, name varchar(12) NOT NULL, points_per_euro tinyint NOT NULL, from_points int NOT NULL);
INSERT INTO tiers VALUES (1, 'Blue', 10, 0), (2, 'Silver', 12, 12000), (3, 'Gold', 15, 30000);
CREATE TABLE tier_benefits (tier_id tinyint, benefit varchar(50), PRIMARY KEY (tier_id, benefit));
INSERT INTO tier_benefits VALUES (1, 'Member rate'), (2, 'Welcome drink'), (2, 'Late check-out'), (3, 'Breakfast'), (3, 'Upgrade when available');
CREATE TABLE airline_partners (code char(2) PRIMARY KEY, name varchar(40) NOT NULL, points_per_mile tinyint NOT NULL);
INSERT INTO airline_partners VALUES ('Z7', 'Altabrisa', 4), ('Q4', 'Nordlys Air', 5);
CREATE TABLE members (id int PRIMARY KEY, guest_id int NOT NULL UNIQUE, tier_id tinyint NOT NULL, points int NOT NULL DEFAULT 0, KEY (points));
INSERT INTO members (id, guest_id, tier_id) SELECT n, n * 3, 1 + (n % 3 = 0) + 2 * (n % 3 = 1 AND n % 2 = 0) FROM numbers WHERE n <= 500;
CREATE TABLE tier_history (id int AUTO_INCREMENT PRIMARY KEY, member_id int NOT NULL, tier_id tinyint NOT NULL, KEY (member_id));
INSERT INTO tier_history (member_id, tier_id) SELECT id, tier_id FROM members;
CREATE TABLE stay_credits (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, member_id int NOT NULL, property_id int NOT NULL, checked_out_on date NOT NULL,
  bill_cents int NOT NULL, points_per_euro tinyint NOT NULL, state enum('waiting', 'credited', 'void') NOT NULL DEFAULT 'waiting', KEY (state), KEY (member_id));
INSERT INTO stay_credits (token, member_id, property_id, checked_out_on, bill_cents, points_per_euro, state)
SELECT LEFT(SHA2(CONCAT('stay', m.id), 256), 20), m.id, 1 + m.id % 12, '2026-02-01' + INTERVAL m.id % 27 DAY, 9000 + m.id * 977 % 21000, t.points_per_euro, 'credited'
FROM members m JOIN tiers t ON t.id = m.tier_id ORDER BY m.id;
CREATE TABLE missing_stay_claims (id int AUTO_INCREMENT PRIMARY KEY, member_id int NOT NULL, property_id int NOT NULL, checked_out_on date NOT NULL, bill_cents int NOT NULL,
  status enum('open', 'paid', 'declined') NOT NULL DEFAULT 'open');
CREATE TABLE stay_refunds (stay_id int PRIMARY KEY, reason varchar(60) NOT NULL);
CREATE TABLE points_ledger (id int AUTO_INCREMENT PRIMARY KEY, member_id int NOT NULL, kind enum('opening', 'stay', 'claim', 'refund', 'award', 'correction') NOT NULL,
  points int NOT NULL, stay_id int, claim_id int, KEY (member_id), KEY (stay_id));
CREATE TRIGGER points_ledger_balance AFTER INSERT ON points_ledger FOR EACH ROW UPDATE members SET points = points + NEW.points WHERE id = NEW.member_id;
INSERT INTO points_ledger (member_id, kind, points) SELECT n, 'opening', n * 613 % 4000 FROM numbers WHERE n <= 500;
INSERT INTO points_ledger (member_id, kind, points, stay_id) SELECT member_id, 'stay', bill_cents DIV 100 * points_per_euro, id FROM stay_credits;
CREATE TABLE free_night_certificates (id int AUTO_INCREMENT PRIMARY KEY, member_id int NOT NULL, nights int NOT NULL, mailing char(20) NOT NULL, KEY (mailing));
CREATE TABLE loyalty_workers (name varchar(30) PRIMARY KEY, last_result varchar(200) NOT NULL);
INSERT INTO loyalty_workers VALUES ('credit_stays', 'ok');
CREATE USER loyalty_owner ACCOUNT LOCK;
GRANT EXECUTE ON appdb.* TO loyalty_owner;
GRANT SELECT, UPDATE ON appdb.stay_credits TO loyalty_owner;
GRANT SELECT, UPDATE ON appdb.members TO loyalty_owner;
GRANT SELECT, UPDATE ON appdb.loyalty_workers TO loyalty_owner;
GRANT SELECT, INSERT ON appdb.points_ledger TO loyalty_owner;
GRANT SELECT ON appdb.tiers TO loyalty_owner;
GRANT SELECT, INSERT ON appdb.tier_history TO loyalty_owner;

DELIMITER //
CREATE DEFINER = loyalty_owner PROCEDURE credit_waiting_stays()
BEGIN
  DECLARE v_last int;
  DECLARE v_error varchar(200);
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    GET DIAGNOSTICS CONDITION 1 v_error = MESSAGE_TEXT;
    UPDATE loyalty_workers SET last_result = v_error WHERE name = 'credit_stays';
  END;
  SELECT MAX(id) INTO v_last FROM stay_credits;
  INSERT INTO points_ledger (member_id, kind, points, stay_id)
  SELECT member_id, 'stay', bill_cents DIV 100 * points_per_euro, id FROM stay_credits FORCE INDEX (state) WHERE state = 'waiting' AND id <= v_last FOR UPDATE;
  UPDATE stay_credits FORCE INDEX (state) SET state = 'credited' WHERE state = 'waiting' AND id <= v_last;
  UPDATE loyalty_workers SET last_result = 'ok' WHERE name = 'credit_stays';
END//
CREATE DEFINER = loyalty_owner PROCEDURE review_tiers()
BEGIN
  INSERT INTO tier_history (member_id, tier_id)
  SELECT m.id, MAX(t.id) FROM members m
  JOIN (SELECT member_id, SUM(points) AS earned FROM points_ledger WHERE kind <> 'award' GROUP BY member_id) e ON e.member_id = m.id
  JOIN tiers t ON t.from_points <= e.earned AND t.id > m.tier_id GROUP BY m.id;
  UPDATE members m JOIN (SELECT member_id, MAX(tier_id) AS tier_id FROM tier_history GROUP BY member_id) h ON h.member_id = m.id
  SET m.tier_id = h.tier_id WHERE m.tier_id < h.tier_id;
END//
CREATE PROCEDURE issue_certificates(p_mailing char(20))
BEGIN
  INSERT INTO free_night_certificates (member_id, nights, mailing) SELECT id, points DIV 10000, p_mailing FROM members WHERE points >= 10000 FOR UPDATE;
  INSERT INTO points_ledger (member_id, kind, points) SELECT member_id, 'award', -10000 * nights FROM free_night_certificates WHERE mailing = p_mailing;
END//
CREATE PROCEDURE pay_claim(p_claim int)
BEGIN
  INSERT INTO points_ledger (member_id, kind, points, claim_id)
  SELECT member_id, 'claim', bill_cents DIV 100 * 10, id FROM missing_stay_claims WHERE id = p_claim AND status = 'open';
  UPDATE missing_stay_claims SET status = 'paid' WHERE id = p_claim AND status = 'open';
END//
CREATE PROCEDURE refund_stay(p_stay int, p_reason varchar(60))
BEGIN
  INSERT INTO stay_refunds VALUES (p_stay, p_reason);
  INSERT INTO points_ledger (member_id, kind, points, stay_id) SELECT member_id, 'refund', -SUM(points), stay_id FROM points_ledger WHERE stay_id = p_stay GROUP BY member_id, stay_id;
END//
DELIMITER ;
INSERT INTO missing_stay_claims (member_id, property_id, checked_out_on, bill_cents) VALUES (41, 6, '2026-01-18', 11200), (207, 2, '2026-01-25', 9650), (333, 11, '2026-02-02', 13400);
CALL pay_claim(1);
CALL pay_claim(3);
UPDATE missing_stay_claims SET status = 'declined' WHERE id = 2;
CALL refund_stay(88, 'No hot water');
CALL refund_stay(301, 'Chargeback');

-- Gift cards

CREATE FUNCTION printed_code(p_serial int) RETURNS varchar(12) DETERMINISTIC NO SQL
  RETURN CONCAT('LK7W', SUBSTRING('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ', 1 + p_serial DIV 62, 1),
                SUBSTRING('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz', 1 + p_serial % 62, 1), 'X4');
CREATE TABLE gift_card_designs (id int PRIMARY KEY, name varchar(30) NOT NULL, on_sale bool NOT NULL);
INSERT INTO gift_card_designs VALUES (1, 'Tiles', 1), (2, 'Winter lights', 0), (3, 'Just married', 1);
CREATE TABLE gift_cards (id int AUTO_INCREMENT PRIMARY KEY, code varchar(12) COLLATE utf8mb4_bin NOT NULL, design_id int NOT NULL, message varchar(80),
  balance_cents int NOT NULL DEFAULT 0, is_frozen bool NOT NULL DEFAULT 0, replaced_by int, KEY (code));
INSERT INTO gift_cards (id, code, design_id, message) SELECT n, printed_code(n), 1 + n % 3, ELT(1 + n % 5, 'Happy birthday!', 'Enjoy the weekend', 'Thank you from all of us') FROM numbers WHERE n <= 600;
CREATE TABLE gift_card_entries (id int AUTO_INCREMENT PRIMARY KEY, token char(20) UNIQUE, card_id int NOT NULL, presented_code varchar(12),
  kind enum('issue', 'top_up', 'spend', 'declined', 'carry_over', 'correction') NOT NULL, cents int NOT NULL, source varchar(12) NOT NULL DEFAULT 'office', KEY (card_id));
CREATE TRIGGER gift_card_entries_balance AFTER INSERT ON gift_card_entries FOR EACH ROW UPDATE gift_cards SET balance_cents = balance_cents + NEW.cents WHERE id = NEW.card_id;
INSERT INTO gift_card_entries (card_id, kind, cents) SELECT n, 'issue', 15000 + n % 6 * 5000 FROM numbers WHERE n <= 600;
INSERT INTO gift_card_entries (card_id, presented_code, kind, cents, source) SELECT n * 7, UPPER(printed_code(n * 7)), 'spend', -(900 + n * 130 % 4000), 'tillmate' FROM numbers WHERE n <= 80;
INSERT INTO gift_card_entries (card_id, presented_code, kind, cents, source) SELECT n * 2, printed_code(n * 2), 'spend', -(600 + n * 170 % 5000), 'till' FROM numbers WHERE n <= 280;
CREATE TABLE gift_card_blocklist (code varchar(12) COLLATE utf8mb4_bin NOT NULL PRIMARY KEY, reported_on date NOT NULL);
INSERT INTO gift_card_blocklist SELECT printed_code(n), '2026-01-12' + INTERVAL n % 40 DAY FROM numbers WHERE n IN (14, 111, 145, 230, 263, 352, 420, 541);
CREATE TABLE gift_card_disputes (card_id int PRIMARY KEY, reason varchar(60) NOT NULL, is_settled bool NOT NULL);
INSERT INTO gift_card_disputes VALUES (40, 'Purchase charged back', 0), (204, 'Two people claim it', 1), (326, 'Purchase charged back', 0), (505, 'Bought with a stolen card', 0);

DELIMITER //
CREATE PROCEDURE use_gift_card(p_token char(20), p_code varchar(12), p_cents int)
BEGIN
  DECLARE v_card, v_next, v_balance int;
  DECLARE v_frozen bool;
  SELECT MIN(id) INTO v_next FROM gift_cards WHERE code = p_code;
  WHILE v_next IS NOT NULL DO
    SET v_card = v_next;
    SELECT replaced_by, balance_cents, is_frozen INTO v_next, v_balance, v_frozen FROM gift_cards WHERE id = v_card FOR UPDATE;
  END WHILE;
  IF v_frozen OR p_cents < 0 AND v_balance + p_cents < 0 THEN
    SET p_cents = 0;
  END IF;
  INSERT INTO gift_card_entries (token, card_id, presented_code, kind, cents, source)
  VALUES (p_token, v_card, p_code, ELT(2 + SIGN(p_cents), 'spend', 'declined', 'top_up'), p_cents, 'till');
END//
CREATE PROCEDURE replace_gift_card(p_card int)
BEGIN
  DECLARE v_new, v_balance int;
  SELECT balance_cents INTO v_balance FROM gift_cards WHERE id = p_card FOR UPDATE;
  SELECT MAX(id) + 1 INTO v_new FROM gift_cards;
  INSERT INTO gift_cards (id, code, design_id) VALUES (v_new, printed_code(v_new), 1);
  INSERT INTO gift_card_entries (card_id, kind, cents) VALUES (p_card, 'carry_over', -v_balance), (v_new, 'carry_over', v_balance);
  UPDATE gift_cards SET replaced_by = v_new WHERE id = p_card;
END//
CREATE PROCEDURE freeze_gift_cards()
BEGIN
  UPDATE gift_cards c JOIN gift_card_blocklist b ON b.code = c.code SET c.is_frozen = TRUE;
  UPDATE gift_cards c JOIN gift_card_disputes d ON d.card_id = c.id SET c.is_frozen = TRUE WHERE NOT d.is_settled;
END//
DELIMITER ;
CALL freeze_gift_cards();
CALL replace_gift_card(22);
CALL replace_gift_card(101);
CALL replace_gift_card(178);
CALL replace_gift_card(602);
INSERT INTO gift_card_entries (card_id, presented_code, kind, cents, source)
VALUES (601, printed_code(22), 'spend', -2400, 'till'), (604, printed_code(101), 'spend', -3150, 'till'), (603, printed_code(178), 'top_up', 5000, 'till');

-- Doors

CREATE TABLE lock_models (id int PRIMARY KEY, name varchar(30) NOT NULL, firmware varchar(12) NOT NULL, key_number_bits tinyint NOT NULL);
INSERT INTO lock_models VALUES (1, 'Wardline 400', '7.2.1', 64), (2, 'Wardline 550 BLE', '8.0.4', 64);
CREATE TABLE door_locks (room_id int PRIMARY KEY, model_id int NOT NULL, battery_percent tinyint NOT NULL);
INSERT INTO door_locks SELECT id, 1 + (property_id % 3 = 0), 35 + id * 13 % 65 FROM rooms;
CREATE TABLE key_cards (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL, room_id int NOT NULL, holder varchar(64) NOT NULL, encoder varchar(24) NOT NULL,
  card_uid char(14) NOT NULL, valid_from date NOT NULL, status enum('active', 'expired', 'revoked') NOT NULL DEFAULT 'active', openings int NOT NULL DEFAULT 0, revoked_by char(20),
  UNIQUE KEY by_token (token), KEY by_status (status), KEY by_room (room_id, valid_from), KEY by_holder (holder, valid_from), KEY by_uid (card_uid), KEY by_encoder (encoder, card_uid));
INSERT INTO key_cards (token, room_id, holder, encoder, card_uid, valid_from, status)
SELECT LEFT(SHA2(CONCAT('key', k.n), 256), 20), 1 + k.n * 7 % 240, CONCAT(g.last_name, ', ', g.first_name),
       CONCAT(ELT(1 + k.n % 3, 'front-desk-', 'kiosk-', 'back-office-'), 1 + k.n % 24), UPPER(LEFT(SHA2(CONCAT('uid', k.n), 256), 14)),
       '2026-03-01' + INTERVAL k.n % 9 DAY, 'active'
FROM numbers k JOIN guests g ON g.id = 1 + k.n * 7 % 2000 WHERE k.n <= 2500 ORDER BY k.n;
CREATE TABLE lock_commands (id int AUTO_INCREMENT PRIMARY KEY, key_id int NOT NULL, room_id int NOT NULL, request char(20), pushed_in char(20), KEY (pushed_in), KEY (request),
  CONSTRAINT lock_commands_key FOREIGN KEY (key_id) REFERENCES key_cards (id));
CREATE TABLE security_exports (id int AUTO_INCREMENT PRIMARY KEY, up_to int NOT NULL, cards int NOT NULL);
INSERT INTO security_exports (up_to, cards) SELECT MAX(id), COUNT(*) FROM key_cards;
CREATE TRIGGER key_cards_tell_locks AFTER UPDATE ON key_cards FOR EACH ROW
  INSERT INTO lock_commands (key_id, room_id, request) SELECT NEW.id, NEW.room_id, NEW.revoked_by FROM DUAL WHERE NEW.status = 'revoked' AND OLD.status <> 'revoked';
DELIMITER //
CREATE PROCEDURE revoke_newest_key(p_token char(20))
BEGIN
  DECLARE v_key int;
  SELECT MAX(id) INTO v_key FROM key_cards WHERE status = 'active';
  UPDATE key_cards SET status = 'revoked', revoked_by = p_token WHERE id = v_key;
END//
DELIMITER ;

-- Airport transfers

CREATE TABLE car_firms (id int PRIMARY KEY, name varchar(40) NOT NULL, fare_cents int NOT NULL);
INSERT INTO car_firms VALUES (1, 'Bluebell Chauffeurs', 6500), (2, 'Via Rapida', 4800), (3, 'Hansa Cars', 5900);
CREATE TABLE airports (code char(3) PRIMARY KEY, property_id int NOT NULL, drive_minutes smallint NOT NULL);
INSERT INTO airports SELECT LEFT(code, 3), id, 18 + id * 7 % 25 FROM properties;
CREATE TABLE transfers (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, property_id int NOT NULL, guest_id int NOT NULL, request json NOT NULL,
  pickup_utc datetime NOT NULL, delay_minutes int NOT NULL DEFAULT 0, needs_dispatch bool NOT NULL DEFAULT 1, KEY (needs_dispatch), KEY (guest_id));
INSERT INTO transfers (token, property_id, guest_id, request, pickup_utc, needs_dispatch)
SELECT LEFT(SHA2(CONCAT('car', n), 256), 20), 1 + n % 12, n * 5, JSON_OBJECT('flight', CONCAT('Z7', 100 + n * 7 % 800), 'lands_at', 1777593600 + n * 6300),
       TIMESTAMP('1970-01-01') + INTERVAL 1777593600 + n * 6300 SECOND, 0 FROM numbers WHERE n <= 300;
CREATE TABLE agreed_pickups (transfer_id int PRIMARY KEY, pickup_utc datetime NOT NULL, note varchar(80) NOT NULL);
INSERT INTO agreed_pickups SELECT id, pickup_utc + INTERVAL 90 MINUTE, 'Meeting at the airport first' FROM transfers WHERE id % 45 = 0;
UPDATE transfers t JOIN agreed_pickups a ON a.transfer_id = t.id SET t.pickup_utc = a.pickup_utc;

-- Housekeeping and linen

CREATE TABLE task_kinds (id int PRIMARY KEY, name varchar(30) NOT NULL, standard_minutes tinyint NOT NULL);
INSERT INTO task_kinds VALUES (1, 'Departure clean', 35), (2, 'Stay-over', 18), (3, 'Turndown', 8), (4, 'Deep clean', 90);
CREATE TABLE housekeeping_tasks (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, room_id int NOT NULL, kind_id int NOT NULL, staff_id int NOT NULL, minutes smallint NOT NULL, KEY (room_id));
INSERT INTO housekeeping_tasks (token, room_id, kind_id, staff_id, minutes) SELECT LEFT(SHA2(CONCAT('task', n), 256), 20), 1 + n % 240, 1 + n % 7 % 4, 1 + n % 180, 10 + n * 7 % 41 FROM numbers WHERE n <= 1500;
CREATE TABLE linen_items (id int PRIMARY KEY, name varchar(30) NOT NULL, cost_cents int NOT NULL);
INSERT INTO linen_items VALUES (1, 'Double sheet', 1850), (2, 'Pillowcase', 420), (3, 'Bath towel', 960), (4, 'Bathrobe', 3100);
CREATE TABLE laundries (id int PRIMARY KEY, name varchar(40) NOT NULL, country char(2) NOT NULL, turnaround_hours tinyint NOT NULL);
INSERT INTO laundries VALUES (1, 'Lavandaria do Cais', 'PT', 24), (2, 'Blanchisserie des Quais', 'FR', 36), (3, 'Elbweiss', 'DE', 24);
CREATE TABLE linen_stock (property_id int, item_id int, on_hand int NOT NULL, PRIMARY KEY (property_id, item_id));
INSERT INTO linen_stock SELECT p.id, i.id, 900 - 120 * i.id + p.id * 11 FROM properties p CROSS JOIN linen_items i;
CREATE TABLE linen_counts (id int AUTO_INCREMENT PRIMARY KEY, property_id int NOT NULL, item_id int NOT NULL, counted int NOT NULL, after_move_id int NOT NULL);
INSERT INTO linen_counts (property_id, item_id, counted, after_move_id) SELECT property_id, item_id, on_hand, 0 FROM linen_stock;
CREATE TABLE linen_moves (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, property_id int NOT NULL, item_id int NOT NULL, quantity int NOT NULL,
  reason enum('delivery', 'to_laundry', 'rewash') NOT NULL, KEY (property_id, item_id));
CREATE TRIGGER linen_moves_stock AFTER INSERT ON linen_moves FOR EACH ROW
  UPDATE linen_stock SET on_hand = on_hand + NEW.quantity WHERE property_id = NEW.property_id AND item_id = NEW.item_id AND NEW.reason <> 'rewash';
INSERT INTO linen_moves (token, property_id, item_id, quantity, reason)
SELECT LEFT(SHA2(CONCAT('linen', n), 256), 20), 1 + n % 12, 1 + n DIV 12 % 4, IF(n % 5 < 2, 1, -1) * (5 + n * 7 % 30), ELT(1 + n % 5, 'delivery', 'delivery', 'to_laundry', 'to_laundry', 'rewash') FROM numbers WHERE n <= 600;
CREATE TABLE lost_property (id int AUTO_INCREMENT PRIMARY KEY, room_id int NOT NULL, item varchar(60) NOT NULL, found_on date NOT NULL, is_returned bool NOT NULL);
INSERT INTO lost_property (room_id, item, found_on, is_returned)
SELECT 1 + n * 17 % 240, ELT(1 + n % 6, 'Phone charger', 'Reading glasses', 'Grey scarf', 'Toy rabbit', 'Paperback', 'One earring'), '2026-01-02' + INTERVAL n DAY, n % 3 = 0 FROM numbers WHERE n <= 60;

-- Estates, meetings and the rest

CREATE TABLE assets (id int PRIMARY KEY, property_id int NOT NULL, name varchar(40) NOT NULL, next_service date NOT NULL);
INSERT INTO assets SELECT n, 1 + n % 12, ELT(1 + n DIV 12 % 4, 'Guest lift', 'Boiler', 'Chiller', 'Fire panel'), '2026-04-01' + INTERVAL n * 5 DAY FROM numbers WHERE n <= 48;
CREATE TABLE suppliers (id int PRIMARY KEY, name varchar(40) NOT NULL, trade varchar(20) NOT NULL);
INSERT INTO suppliers VALUES (1, 'Ascendo Lifts', 'lifts'), (2, 'Calder Heating', 'boilers'), (3, 'Wardline', 'locks'), (4, 'Savonnerie du Port', 'toiletries');
CREATE TABLE purchase_orders (id int PRIMARY KEY, supplier_id int NOT NULL, property_id int NOT NULL, cents int NOT NULL, ordered_on date NOT NULL);
INSERT INTO purchase_orders SELECT 7000 + n, 1 + n % 4, 1 + n % 12, 18000 + n * 7919 % 240000, '2025-11-03' + INTERVAL n DAY FROM numbers WHERE n <= 110;
CREATE TABLE repair_tickets (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, room_id int NOT NULL, trouble varchar(40) NOT NULL, KEY by_trouble (trouble));
INSERT INTO repair_tickets (token, room_id, trouble) SELECT LEFT(SHA2(CONCAT('repair', n), 256), 20), 1 + n * 19 % 240, ELT(1 + n % 4, 'Dripping tap', 'No cooling', 'Lamp out', 'Safe locked') FROM numbers WHERE n <= 200;
CREATE TABLE engineer_pages (ticket_id int PRIMARY KEY, room_id int NOT NULL);
CREATE TRIGGER repair_tickets_page AFTER INSERT ON repair_tickets FOR EACH ROW
  INSERT INTO engineer_pages SELECT NEW.id, NEW.room_id FROM feature_flags WHERE name = 'page_engineers' AND is_on;
CREATE TABLE repair_summary (trouble varchar(40) PRIMARY KEY, tickets int NOT NULL);
INSERT INTO repair_summary SELECT trouble, COUNT(*) FROM repair_tickets GROUP BY trouble;
CREATE TABLE meter_readings (property_id int NOT NULL, meter varchar(12) NOT NULL, read_on date NOT NULL, reading int NOT NULL);
INSERT INTO meter_readings SELECT p.id, 'power', '2026-01-31' + INTERVAL n DAY, 480000 + p.id * 9100 + n * (610 + p.id * 9) FROM properties p JOIN numbers ON n <= 35;
CREATE TABLE meeting_rooms (id int PRIMARY KEY, property_id int NOT NULL, name varchar(30) NOT NULL, seats smallint NOT NULL, KEY (property_id));
INSERT INTO meeting_rooms SELECT n, 1 + n % 12, ELT(1 + (n - 1) DIV 12, 'Library', 'Garden room', 'Ballroom'), ELT(1 + (n - 1) DIV 12, 12, 40, 180) FROM numbers WHERE n <= 36;
CREATE TABLE meeting_bookings (id int PRIMARY KEY, meeting_room_id int NOT NULL, company_id int NOT NULL, held_on date NOT NULL, delegates smallint NOT NULL, KEY (meeting_room_id, held_on));
INSERT INTO meeting_bookings SELECT n, 1 + n % 36, 1 + n % 5, '2026-03-12' + INTERVAL n DIV 2 DAY, 6 + n % 7 FROM numbers WHERE n <= 150;
CREATE TABLE spa_treatments (id int PRIMARY KEY, name varchar(40) NOT NULL, minutes tinyint NOT NULL, cents int NOT NULL);
INSERT INTO spa_treatments VALUES (1, 'Back and shoulders', 30, 5500), (2, 'Hot stones', 75, 11500), (3, 'Jet-lag facial', 45, 7900);
CREATE TABLE guest_reviews (id int PRIMARY KEY, property_id int NOT NULL, score tinyint NOT NULL, remark varchar(80) NOT NULL);
INSERT INTO guest_reviews SELECT n, 1 + n % 12, 10 - n % 5, ELT(1 + n % 5, 'Wonderful staff', 'Good breakfast', 'Handy for the station', 'Room was small', 'Noisy at night') FROM numbers WHERE n <= 700;
CREATE TABLE fax_queue (id int PRIMARY KEY, recipient varchar(40) NOT NULL, queued_on date NOT NULL);
INSERT INTO fax_queue VALUES (9114, 'Turin police, guest register', '2025-04-29'), (9115, 'Bologna police, guest register', '2025-04-29');
CREATE EVENT empty_fax_queue ON SCHEDULE EVERY 1 DAY STARTS '2025-01-01 04:00:00' DISABLE DO DELETE FROM fax_queue;

ANALYZE TABLE numbers, guests, folios, folio_rooms, folio_lines, rate_calendar, reservations, channel_messages, channel_bookings, channel_arrivals, channel_commissions,
  members, tier_history, stay_credits, points_ledger, gift_cards, gift_card_entries, key_cards, transfers, housekeeping_tasks, linen_moves, repair_tickets;
