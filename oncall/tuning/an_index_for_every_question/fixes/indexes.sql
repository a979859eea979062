ALTER TABLE climate_readings DROP KEY by_token, DROP KEY by_room, DROP KEY by_room_and_time, DROP KEY by_property, DROP KEY by_time, DROP KEY by_temperature, DROP KEY by_energy,
  DROP KEY by_mode, ADD KEY faults (mode, property_id), ADD KEY energy (property_id, taken_at, watt_hours);
ALTER TABLE thermostats DROP KEY by_serial, DROP KEY by_temperature, DROP KEY by_energy, DROP KEY by_peak;
ALTER TABLE door_events DROP KEY by_token, DROP KEY by_property, DROP KEY by_room_and_card, DROP KEY by_outcome, DROP KEY by_battery, DROP KEY by_reader;
ALTER TABLE key_cards DROP KEY by_room, DROP KEY by_holder, DROP KEY by_uid, DROP KEY by_encoder;
ALTER TABLE reservations DROP KEY guest_id;
ALTER TABLE transfers DROP KEY guest_id;
ALTER TABLE housekeeping_tasks DROP KEY room_id;
ALTER TABLE linen_moves DROP KEY property_id;
ALTER TABLE stay_credits DROP KEY member_id;
ALTER TABLE gift_card_entries DROP KEY card_id;
ALTER TABLE channel_messages DROP KEY ref;
ALTER TABLE city_ledger DROP KEY folio_id;
ALTER TABLE lock_commands DROP KEY request;
ALTER TABLE points_ledger DROP KEY stay_id;
CREATE INDEX scores ON guest_reviews (property_id, score);
