format: 1
engine: mysql
versions: "<9"
access: [readonly, managed]
category: memory
difficulty: compound
ticket: >
  School kitchens can't work out their shopping list for the term, and some say that the recipe book won't open
  either. Both worked before the summer holidays. Orders go to the wholesaler on Friday.
fault:
  - sql: |
      SET PERSIST max_heap_table_size = 65536;
      SET PERSIST sort_buffer_size = 32768;
      SET PERSIST read_buffer_size = 65536;
      SET PERSIST max_connections = 220
  - {session: kitchen-tablets, as: app, copies: 3, sql: SELECT name FROM schools WHERE id = 2}
symptom:
  - {kind: error, code: 1114}
  - {kind: error, code: 1038}
keep:
  checks:
    - name: a connection stays within its allowance
      sql: SELECT @@max_heap_table_size <= 33554432, @@sort_buffer_size <= 4194304
      rows: [[1, 1]]
