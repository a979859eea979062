format: 1
definitions:
  - name: buffer_cache
    description: >-
      The pages that the workload needs don't stay in the server's cache, because it is too small or something
      else keeps pushing them out, so the same pages are read again and again.
    signs:
      - locks exceeds the lock table size
      - insufficient resources
      - duration of any statement
      - maximum statement execution time
    needs: [finished_workload]
    playbook:
      staging: >-
        Make the working set some tens of megabytes, and let the fault shrink the cache below it. Use a
        `check` symptom whose script warms the cache, runs the hot query again, and prints how many pages it
        had to read from outside the cache.
      engines:
        postgres: >-
          `shared_buffers` changes only with a restart, so use a `shell` step with `restart-server`, and
          `allow: [restart]`. EXPLAIN (ANALYZE, BUFFERS) tells reads from hits. A scan of a large table uses a
          small ring and evicts little.
        mysql: >-
          `innodb_buffer_pool_size` changes online, but in the background and by whole chunks, so set a small
          `innodb_buffer_pool_chunk_size` in `settings`, and use `settle`. Misses are
          `Innodb_buffer_pool_reads`.
      traps:
        - "`measure: work` counts hits and misses alike, so a smaller cache doesn't move it."
        - The files are likely to be in the host's memory, so a miss costs almost no time. Count misses.
        - A fresh server has a cold cache. The check must warm it, or the healthy server fails too.
