CREATE TEMPORARY TABLE draws (n int PRIMARY KEY)
SELECT n, CRC32(SHA2(n, 224)) AS a, CRC32(SHA2(n, 256)) AS b FROM (SELECT (k.n - 1) * 4000 + i.n AS n FROM numbers k, numbers i WHERE k.n <= 6) series;

CREATE TABLE stay_reviews (id int AUTO_INCREMENT PRIMARY KEY, token char(20), property_id int NOT NULL, room_type_id int NOT NULL, guest_id int NOT NULL,
  language char(2) NOT NULL, score tinyint NOT NULL, is_published bool NOT NULL, votes int NOT NULL DEFAULT 0, stayed_on date NOT NULL, body varchar(120) NOT NULL,
  KEY by_property (property_id), KEY by_guest (guest_id));
INSERT INTO stay_reviews (id, property_id, room_type_id, guest_id, language, score, is_published, votes, stayed_on, body)
SELECT n, 1 + a % 12, 1 + a DIV 12 % 4, 1 + b % 2000, ELT(1 + GREATEST(CAST(a DIV 48 % 8 AS SIGNED) - 3, 0), 'en', 'de', 'fr', 'es', 'pt'), 10 - b DIV 2000 % 6, a DIV 400 % 10 > 0,
       (b DIV 12000 % 30) * (a DIV 4000 % 30) DIV 10, '2024-03-01' + INTERVAL n DIV 20 + b % 31 DAY,
       ELT(1 + b % 3, 'Quiet room, and a fine breakfast.', 'Friendly desk. The lift was slow.', 'Close to everything that we came to see.')
FROM draws WHERE n <= 14000 ORDER BY n;

CREATE TABLE allotments (property_id int, room_type_id int, rooms int NOT NULL, PRIMARY KEY (property_id, room_type_id));
INSERT INTO allotments SELECT p.id, t.id, 70 - 5 * t.id + p.id FROM properties p, room_types t;
CREATE TABLE room_holds (id int AUTO_INCREMENT PRIMARY KEY, token char(20), property_id int NOT NULL, room_type_id int NOT NULL, night date NOT NULL,
  rooms tinyint NOT NULL, status enum('held', 'sold', 'released') NOT NULL DEFAULT 'held', KEY by_night (night));
INSERT INTO room_holds (id, property_id, room_type_id, night, rooms, status)
SELECT n, 1 + a % 12, 1 + a DIV 12 % 4, '2026-05-01' + INTERVAL b % 40 DAY, 1 + b DIV 40 % 3, ELT(1 + a DIV 48 % 5, 'held', 'sold', 'sold', 'sold', 'released') FROM draws ORDER BY n;

CREATE TABLE web_offers (id int PRIMARY KEY, property_id int NOT NULL, night date NOT NULL, room_type_id int NOT NULL, plan_id int NOT NULL, cents int NOT NULL,
  is_open bool NOT NULL, KEY by_property (property_id));
INSERT INTO web_offers
SELECT n, 1 + (n - 1) DIV 12 % 12, '2026-05-01' + INTERVAL (n - 1) DIV 144 DAY, 1 + (n - 1) % 4, 1 + (n - 1) DIV 4 % 3, 9000 + (n - 1) % 4 * 3000 + a % 60 * 100, b % 6 > 0
FROM draws WHERE n <= 5760 ORDER BY n;

CREATE VIEW room_ratings AS
SELECT property_id, room_type_id, COUNT(*) AS reviews, AVG(score) AS score FROM stay_reviews WHERE is_published GROUP BY property_id, room_type_id;

CREATE VIEW availability AS
SELECT h.property_id, h.room_type_id, h.night, a.rooms - SUM(h.rooms) AS rooms_left
FROM room_holds h JOIN allotments a ON a.property_id = h.property_id AND a.room_type_id = h.room_type_id
WHERE h.status <> 'released' GROUP BY h.property_id, h.room_type_id, h.night, a.rooms;

CREATE VIEW reviewer_profiles AS
SELECT g.id AS guest_id, g.first_name, g.country, COALESCE(r.reviews, 0) AS reviews, r.votes
FROM guests g LEFT JOIN (SELECT guest_id, COUNT(*) AS reviews, SUM(votes) AS votes FROM stay_reviews WHERE is_published GROUP BY guest_id) r ON r.guest_id = g.id;

CREATE FUNCTION from_price(p_property int, p_night date) RETURNS int READS SQL DATA
  RETURN (SELECT MIN(cents) FROM web_offers WHERE property_id = p_property AND DATEDIFF(night, p_night) = 0 AND is_open);

ANALYZE TABLE stay_reviews, allotments, room_holds, web_offers;
