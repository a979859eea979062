CREATE INDEX newest ON stay_reviews (property_id, language, is_published, stayed_on);
CREATE INDEX helpful ON stay_reviews (property_id, is_published, votes);
CREATE INDEX ratings ON stay_reviews (property_id, room_type_id, is_published, score);
CREATE INDEX calendar ON room_holds (room_type_id, property_id, night, status, rooms);
CREATE INDEX prices ON web_offers (property_id, night, is_open, cents);
