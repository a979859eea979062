# D-Bot's experts. Each searches the knowledge of its `categories`, and has its `instruments` beside the common ones.
configuration:
  field: settings at every scope, accounts and privileges, and limits that refuse clients or statements
  categories: [configuration, access_control, connectivity]
  instruments: [try_workload, inspect_host]
cpu:
  field: CPU pressure from inside or outside the server, and the operating system's limits
  categories: [cpu, os_limits]
  instruments: [inspect_host]
disk:
  field: full disks, quotas, and the files and logs that fill them
  categories: [storage_space, transaction_log, os_limits]
  instruments: [try_workload, inspect_host]
index:
  field: missing, unusable and needless indexes, keys, types and partitions
  categories: [schema_design, query_plan]
  instruments: [advise_indexes, try_workload]
io:
  field: I/O volume, checkpoints, commit latency, bloat and vacuum or purge
  categories: [storage_io, transaction_log, mvcc]
  instruments: [inspect_host]
memory:
  field: spills to disk, memory limits and the buffer cache
  categories: [memory, buffer_cache]
  instruments: [try_workload, inspect_host]
query:
  field: needless work in statements, views, routines and triggers, bad plans and optimizer statistics
  categories: [query_logic, query_plan, statistics]
  instruments: [advise_indexes, try_workload]
recovery:
  field: crashes, corruption, replication, archiving and log retention
  categories: [integrity, replication, transaction_log]
  instruments: [try_workload, inspect_host]
workload:
  field: lock waits, deadlocks, long or idle transactions and what they hold back, and connections
  categories: [concurrency, mvcc, connectivity]
  instruments: [try_workload]
