-- server: set max_allowed_packet = 67108864
ALTER TABLE bundles MODIFY registry_ref varchar(40) NOT NULL;
