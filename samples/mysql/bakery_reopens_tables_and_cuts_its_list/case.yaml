format: 1
engine: mysql
access: [readonly, managed]
category: buffer_cache
difficulty: compound
settings: {group_concat_max_len: "65536"}
ticket: >
  The bakehouse can't save tomorrow's baking sheet, and the bakers make only what is on it. Our host's monitor also
  says that the database spends its day opening and closing things, whenever head office refreshes the day's takings
  for all shops. We had neither trouble before we tried to save on hosting.
fault:
  - sql: |
      SET PERSIST table_open_cache = 64;
      SET PERSIST group_concat_max_len = 1024;
      SET PERSIST thread_cache_size = 4
  - {session: tills, as: app, copies: 2, sql: SELECT count(*) FROM loaves}
symptom:
  - kind: check
    name: tables opened again by a repeated report
    as: app
    sql: |
      SELECT variable_value FROM performance_schema.session_status WHERE variable_name = 'Table_open_cache_misses';
      SELECT sum(pence) FROM all_takings;
      SELECT variable_value INTO @before FROM performance_schema.session_status WHERE variable_name = 'Table_open_cache_misses';
      SELECT sum(pence) FROM all_takings;
      SELECT variable_value - @before FROM performance_schema.session_status WHERE variable_name = 'Table_open_cache_misses'
    max: 5
  - {kind: error, code: 1260}
