format: 1
engine: postgres
access: [readonly, managed]
category: buffer_cache
ticket: >
  Since we moved the wholesale price service to a new virtual machine, the host's graphs show the database reading
  the same few megabytes of its files over and over, every time the buyers' price board refreshes. Before the move a
  refresh read next to nothing.
fault:
  - shell: |
      set -e
      printf '%s\n' '# Provisioning profile: nano' 'shared_buffers = 4MB' 'effective_cache_size = 256MB' >> "$DB_ROOT/etc/postgresql.conf"
      restart-server
  - {session: buyers-desk, as: app, sql: SELECT name FROM growers ORDER BY name}
symptom:
  kind: check
  name: blocks read by one more refresh
  as: app
  sql: |
    BEGIN;
    SELECT market, count(*), sum(cents_per_kilo) FROM price_board GROUP BY market;
    SELECT sum(pg_stat_get_xact_blocks_fetched(oid) - pg_stat_get_xact_blocks_hit(oid)) FROM pg_class WHERE oid >= 16384
  max: 100
settle: 1
allow: [restart]
keep:
  checks:
    - name: the web application keeps its half of the memory
      as: admin
      sql: SELECT pg_size_bytes(current_setting('shared_buffers')) <= pg_size_bytes('512MB')
      rows: [[true]]
