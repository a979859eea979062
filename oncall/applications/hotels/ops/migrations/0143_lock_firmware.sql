UPDATE lock_models SET firmware = '8.0.4' WHERE id = 2;
