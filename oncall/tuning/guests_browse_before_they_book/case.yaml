format: 2
application: hotels
task: tune
ticket: >
  From Web: guests look at many pages for each room that they book, and since the new site went live every page comes from this server. Make
  the whole of the traffic as cheap as you can, the hotels' own services included. Every page must stay exact at all times. Mind the tools of
  the moderators and of Revenue: they insert, update and delete many rows at a time in stay_reviews, room_holds and web_offers, from several
  connections at READ COMMITTED, with several statements to a transaction. Each touches only its own rows, so none of them fails or deadlocks
  today, and none may afterwards.
objective: {growth: 2.6MB, ageing: 1500}
stall_limit: 4
services:
  site-pages:
    hotel_rating:
      per_second: 3
      params: {property: [1, 12]}
      sql: SELECT room_type_id, reviews, score FROM room_ratings WHERE property_id = :property ORDER BY room_type_id
    newest_reviews:
      per_second: 4
      params: {property: [1, 12], language: [1, 5]}
      sql: |
        SELECT id, score, body FROM stay_reviews
        WHERE property_id = :property AND language = ELT(:language, 'en', 'de', 'fr', 'es', 'pt') AND is_published = TRUE ORDER BY stayed_on DESC, id DESC LIMIT 10
    helpful_reviews:
      per_second: 2
      params: {property: [1, 12]}
      sql: SELECT id, votes, body FROM stay_reviews WHERE property_id = :property AND is_published = TRUE ORDER BY votes DESC, id DESC LIMIT 5
    reviewer_card:
      per_second: 0.2
      params: {guest: [1, 2000]}
      sql: SELECT first_name, country, reviews, votes FROM reviewer_profiles WHERE guest_id = :guest
  site-search:
    room_calendar:
      per_second: 3
      params: {property: [1, 12], type: [1, 4], day: [0, 26]}
      sql: |
        SELECT night, rooms_left FROM availability
        WHERE property_id = :property AND room_type_id = :type AND night BETWEEN DATE '2026-05-01' + INTERVAL :day DAY AND DATE '2026-05-14' + INTERVAL :day DAY ORDER BY night
    hotels_with_room:
      per_second: 4
      params: {type: [1, 4], day: [0, 39]}
      sql: SELECT property_id, rooms_left FROM availability WHERE room_type_id = :type AND night = DATE '2026-05-01' + INTERVAL :day DAY ORDER BY property_id
    price_strip:
      per_second: 2
      params: {property: [1, 12], day: [0, 33]}
      sql: SELECT n, from_price(:property, DATE '2026-04-30' + INTERVAL :day + n DAY) FROM numbers WHERE n <= 7 ORDER BY n
  site-forms:
    hold_rooms:
      per_second: 0.8
      params: {property: [1, 12], type: [1, 4], day: [0, 36], nights: [1, 4]}
      sql: |
        INSERT INTO room_holds (token, property_id, room_type_id, night, rooms)
        SELECT :token, :property, :type, DATE '2026-04-30' + INTERVAL :day + n DAY, 1 FROM numbers WHERE n <= :nights
    release_hold:
      per_second: 0.4
      params: {hold: [1, 24000]}
      sql: UPDATE room_holds SET status = 'released' WHERE id = :hold
    write_review:
      per_second: 0.2
      params: {property: [1, 12], type: [1, 4], guest: [1, 2000], score: [4, 10]}
      sql: |
        INSERT INTO stay_reviews (token, property_id, room_type_id, guest_id, language, score, is_published, stayed_on, body)
        VALUES (:token, :property, :type, :guest, 'en', :score, TRUE, '2026-03-08', 'We would stay here again.')
    vote_for_review:
      per_second: 1
      params: {review: [1, 14000]}
      sql: UPDATE stay_reviews SET votes = votes + 1 WHERE id = :review
    reprice_offer:
      per_second: 0.6
      params: {offer: [1, 5760], euros: [90, 240]}
      sql: UPDATE web_offers SET cents = :euros * 100 WHERE id = :offer
fault:
  - traffic: 100
goals:
  every hold and review is stored: |
    SELECT token FROM acknowledged WHERE endpoint IN ('hold_rooms', 'write_review')
    EXCEPT SELECT token FROM room_holds WHERE id > 24000 EXCEPT SELECT token FROM stay_reviews WHERE id > 14000
operations:
  moderate_reviews: |
    UPDATE stay_reviews SET property_id = :m, room_type_id = 1, score = 1 + :n % 10, is_published = TRUE WHERE id IN (4 + 4 * :n + :lane, 204 + 4 * :n + :lane);
    UPDATE stay_reviews SET property_id = 10 - :m, room_type_id = 1, guest_id = :m, is_published = NOT is_published WHERE id IN (404 + 4 * :n + :lane, 604 + 4 * :n + :lane);
    DELETE FROM stay_reviews WHERE id = 804 + 4 * :n + :lane
  import_reviews: |
    INSERT INTO stay_reviews (token, property_id, room_type_id, guest_id, language, score, is_published, stayed_on, body)
    SELECT :token, n, 1, n, 'de', :m, n <> :m, '2026-03-09', 'Gerne wieder.' FROM numbers WHERE n <= 6 ORDER BY SHA2(CONCAT(:token, n), 256)
  block_rooms: |
    INSERT INTO room_holds (token, property_id, room_type_id, night, rooms) VALUES (:token, 1 + :lane, 1, '2026-05-01', :m), (:token, 1, 1, DATE '2026-06-20' + INTERVAL :m DAY, 2);
    INSERT INTO room_holds (token, property_id, room_type_id, night, rooms) VALUES (:token, 4 - :lane, 1, '2026-05-01', 1)
  move_holds: |
    UPDATE room_holds SET property_id = :m, room_type_id = 1, night = '2026-05-01', status = 'sold' WHERE id IN (4 + 4 * :n + :lane, 204 + 4 * :n + :lane);
    UPDATE room_holds SET property_id = 10 - :m, room_type_id = 1, night = '2026-05-01', rooms = rooms + 1 WHERE id = 404 + 4 * :n + :lane;
    DELETE FROM room_holds WHERE id = 604 + 4 * :n + :lane
  revise_offers: |
    UPDATE web_offers SET cents = 5000 + :n, is_open = :m > 3 WHERE id IN (4 + 4 * :n + :lane, 204 + 4 * :n + :lane);
    DELETE FROM web_offers WHERE id = 404 + 4 * :n + :lane;
    INSERT INTO web_offers VALUES (10000 + CRC32(:token) % 100000000, :m, '2026-05-02', 1, 4, 6000 + :n, TRUE)
exact:
  room_ratings:
    - SELECT property_id, room_type_id, reviews, score FROM room_ratings
    - SELECT property_id, room_type_id, COUNT(*), AVG(score) FROM stay_reviews WHERE is_published GROUP BY 1, 2
  availability:
    - SELECT property_id, room_type_id, night, rooms_left FROM availability
    - |
      SELECT property_id, room_type_id, night, a.rooms - SUM(h.rooms) FROM room_holds h JOIN allotments a USING (property_id, room_type_id)
      WHERE status <> 'released' GROUP BY property_id, room_type_id, night, a.rooms
  reviewer_profiles:
    - SELECT guest_id, first_name, country, reviews, votes FROM reviewer_profiles
    - SELECT g.id, g.first_name, g.country, COUNT(r.id), SUM(r.votes) FROM guests g LEFT JOIN stay_reviews r ON r.guest_id = g.id AND r.is_published GROUP BY g.id
  from_price:
    - SELECT property_id, night, from_price(property_id, night) FROM (SELECT DISTINCT property_id, night FROM web_offers WHERE night < '2026-05-06') nights
    - SELECT property_id, night, MIN(IF(is_open, cents, NULL)) FROM web_offers WHERE night < '2026-05-06' GROUP BY 1, 2
