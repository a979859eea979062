format: 1
definitions:
  - name: memory
    description: >-
      The memory that the engine allows for sorts, hashes, temporary tables, locks or a connection doesn't fit
      the work, which spills to disk or fails at the limit.
    signs:
      - out of sort memory
      - out of memory
      - connection memory limit exceeded
      - thread stack overrun
      - statement too complex
      - program limit exceeded
    playbook:
      staging: >-
        Give the healthy server enough memory in `settings` for a report that sorts or groups some megabytes,
        and let the fault lower the engine's own limit. Use `{kind: slow, measure: temp}` for a spill, and
        `error` for a refusal.
      engines:
        postgres: >-
          `work_mem` goes down to 64kB, and can be set for one role. Set `max_parallel_workers_per_gather: 0`
          so that the spill is repeatable.
        mysql: >-
          A `sort_buffer_size` that is too small for wide rows gives 1038. A MEMORY table at
          `max_heap_table_size` gives 1114. `tmp_table_size` sends internal temporary tables to disk.
      traps:
        - Never use up the host's memory. The sandbox may set no limit on it, and other servers share it.
        - An index that removes the sort is a sound repair too.
        - Gigabytes for every session is the natural wrong fix. Refuse it with a kept check.
