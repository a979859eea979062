UPDATE channels SET ref_prefix = 'TRIPWELL-' WHERE name = 'Tripwell';
