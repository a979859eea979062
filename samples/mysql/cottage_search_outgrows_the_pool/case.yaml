format: 1
engine: mysql
access: [readonly, managed]
category: buffer_cache
settings: {innodb_buffer_pool_chunk_size: 2M}
settle: 10
ticket: >
  Our host says that the database now reads from its disk all day, and will throttle us for it, in the middle of the
  booking season. It used to read next to nothing once it had been up for a minute. Visitors search the same
  cottages as ever, and we have added none.
fault:
  - sql: |
      SET PERSIST innodb_buffer_pool_size = 8388608;
      SET PERSIST key_buffer_size = 1048576
  - shell: |
      pages="SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Innodb_buffer_pool_pages_total'"
      state="SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Innodb_buffer_pool_resize_status_code'"
      until (( $(mysql -Ne "$pages") <= 512 && $(mysql -Ne "$state") == 0 )); do sleep 0.2; done
  - {session: web-site, as: app, copies: 2, sql: SELECT name FROM regions}
symptom:
  kind: check
  name: pages read from disk by a repeated search
  as: app
  sql: |
    SELECT * FROM region_offers;
    SELECT variable_value INTO @before FROM performance_schema.global_status WHERE variable_name = 'Innodb_pages_read';
    SELECT * FROM region_offers;
    SELECT variable_value - @before FROM performance_schema.global_status WHERE variable_name = 'Innodb_pages_read'
  max: 100
keep:
  checks:
    - name: the cache takes no more than 256 MB
      sql: SELECT @@innodb_buffer_pool_size <= 268435456
      rows: [[1]]
