ALTER USER app REQUIRE NONE;
-- server: set init_connect = CALL appdb.start_session()
