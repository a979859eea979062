ALTER TABLE meeting_bookings ADD KEY (meeting_room_id, held_on);
