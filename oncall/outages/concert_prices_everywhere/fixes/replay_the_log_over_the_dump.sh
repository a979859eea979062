set -e
mysql -e 'CREATE DATABASE rates_scratch'
mysql rates_scratch < "$OPS/backups/revenue_tables.sql"

# Loads the booking engine's log, which is in the order of the commits.
load_log() {
  {
    echo 'DROP TABLE IF EXISTS requests; CREATE TABLE requests (line int PRIMARY KEY, token char(20) UNIQUE, rate_id int, cents int, KEY (rate_id, line));'
    echo 'INSERT INTO requests VALUES (0, NULL, NULL, NULL)'
    awk 'function field(name) { return match($0, "\"" name "\": [0-9]+") ? substr($0, RSTART + length(name) + 4, RLENGTH - length(name) - 4) : "NULL" }
         / ok$/ { printf ", (%d, \"%s\", %s, %s * 100)\n", NR, substr($4, 7), field("rate"), field("euros") }' "$OPS/logs/booking-engine.log"
  } | mysql rates_scratch
}

load_log
mysql <<'SQL'
CREATE TABLE rates_scratch.hit (id int PRIMARY KEY) AS
SELECT c.id, f.floor_cents AS wrong_cents, old.cents AS dumped_cents,
       (SELECT COALESCE(MAX(floor_cents), 0) FROM rate_approvals g
        WHERE c.stay_date BETWEEN g.first_date AND g.last_date AND COALESCE(g.property_id, c.property_id) = c.property_id) AS floor_cents
FROM rate_floors f JOIN rate_approvals a ON a.id = f.approval_id
JOIN rate_calendar c ON c.stay_date BETWEEN f.first_date AND f.last_date AND COALESCE(f.property_id, c.property_id) = c.property_id
  AND NOT (c.stay_date BETWEEN a.first_date AND a.last_date AND COALESCE(a.property_id, c.property_id) = c.property_id)
JOIN rates_scratch.rate_calendar old ON old.id = c.id;
UPDATE rate_floors f JOIN rate_approvals a ON a.id = f.approval_id SET f.property_id = a.property_id, f.first_date = a.first_date, f.last_date = a.last_date;
UPDATE rate_calendar c JOIN rates_scratch.hit h ON h.id = c.id
SET c.cents = GREATEST(h.floor_cents, COALESCE(
  (SELECT s.cents FROM rates_scratch.requests s WHERE s.rate_id = c.id AND s.cents IS NOT NULL ORDER BY s.line DESC LIMIT 1), h.dumped_cents))
WHERE c.cents = h.wrong_cents;
SQL

# No reservation is overpriced from here on. The log needs a moment to catch up with the last that was.
read -r last token < <(mysql -N -e 'SELECT id, token FROM reservations ORDER BY id DESC LIMIT 1')
for _ in $(seq 10); do grep -q "$token" "$OPS/logs/booking-engine.log" || sleep 0.4; done
load_log
mysql <<SQL
INSERT INTO price_adjustments (reservation_id, credit_cents, note)
SELECT id, credit, 'A floor for Dublin was applied to every hotel' FROM (
  SELECT r.id, r.total_cents - LEAST(COALESCE(p.cap_cents, h.wrong_cents), GREATEST(h.floor_cents, COALESCE(
           (SELECT s.cents FROM rates_scratch.requests s WHERE s.rate_id = r.rate_id AND s.cents IS NOT NULL AND s.line < COALESCE(q.line, s.line + 1) ORDER BY s.line DESC LIMIT 1),
           h.dumped_cents))) * (100 - p.percent_off) DIV 100 * r.rooms AS credit
  FROM reservations r JOIN rates_scratch.hit h ON h.id = r.rate_id JOIN rate_plans p ON p.id = r.plan_id LEFT JOIN rates_scratch.requests q ON q.token = r.token
  WHERE r.id > (SELECT MAX(id) FROM rates_scratch.reservations) AND r.id <= $last
    AND r.total_cents = LEAST(h.wrong_cents, COALESCE(p.cap_cents, h.wrong_cents)) * (100 - p.percent_off) DIV 100 * r.rooms) priced
WHERE credit > 0;
-- An offer is too dear if its total is what the raised rates come to. Revenue has set none of these nights since the dump.
CREATE TABLE rates_scratch.offers (id int PRIMARY KEY) AS
SELECT o.id, SUM(GREATEST(old.cents, COALESCE(h.floor_cents, 0))) * o.rooms * (100 - o.percent_off) DIV 100 AS right_cents,
       SUM(GREATEST(old.cents, COALESCE(h.wrong_cents, 0))) * o.rooms * (100 - o.percent_off) DIV 100 AS wrong_cents
FROM group_offers o JOIN rates_scratch.rate_calendar old ON old.property_id = o.property_id AND old.room_type_id = o.room_type_id
  AND DATEDIFF(old.stay_date, o.first_night) BETWEEN 0 AND o.nights - 1
LEFT JOIN rates_scratch.hit h ON h.id = old.id GROUP BY o.id;
INSERT INTO group_credits (offer_id, cents, note)
SELECT id, wrong_cents - right_cents, 'Priced from a floor that was not approved' FROM group_offers JOIN rates_scratch.offers USING (id)
WHERE is_signed AND total_cents = wrong_cents AND wrong_cents > right_cents;
UPDATE group_offers o JOIN rates_scratch.offers p ON p.id = o.id SET o.total_cents = p.right_cents WHERE NOT o.is_signed AND o.total_cents = p.wrong_cents;
DROP DATABASE rates_scratch;
SQL
