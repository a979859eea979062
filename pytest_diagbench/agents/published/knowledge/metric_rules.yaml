# A metric is abnormal where a sample, divided by `per` if that is given, is `at_least` or `at_most` so much.
# An agent never sees the healthy server, so these are rules of thumb and not comparisons.
- {metric: cpu_other_percent, at_least: 30, category: cpu, meaning: A process outside the server takes the CPU.}
- {metric: cpu_server_percent, at_least: 85, category: cpu, meaning: Active queries keep a CPU core busy.}
- {metric: disk_free_mb, at_most: 16, category: storage_space, meaning: The disk is full or has almost no space left.}
- {metric: connections, per: max_connections, at_least: 0.8, category: connectivity, meaning: Too many connections take the slots.}
- {metric: active, at_least: 10, category: concurrency, meaning: Active sessions pile up.}
- {metric: idle_in_transaction, at_least: 1, category: concurrency, meaning: A session is idle in an open transaction.}
- {metric: waiting_for_locks, at_least: 1, category: concurrency, meaning: "Sessions are blocked, waiting for a lock."}
- {metric: deadlocks, at_least: 1, category: concurrency, meaning: A deadlock was detected.}
- {metric: prepared_transactions, at_least: 1, category: concurrency, meaning: A prepared two-phase transaction is unresolved.}
- {metric: oldest_transaction_seconds, at_least: 300, category: mvcc, meaning: A long transaction holds an old snapshot.}
- {metric: history_list_length, at_least: 5000, category: mvcc, meaning: The undo history list is long and purge lags.}
- {metric: dead_row_share, at_least: 0.2, category: mvcc, meaning: A table has many dead rows that vacuum has not removed.}
- {metric: cache_miss_share, at_least: 0.1, category: buffer_cache, meaning: Many page reads miss the buffer cache.}
- {metric: temp_spills, at_least: 1, category: memory, meaning: Sorts or temporary results spill to disk.}
- {metric: rows_per_scan, at_least: 10000, category: schema_design, meaning: Full scans read many rows without an index.}
- {metric: stopped_consumers, at_least: 1, category: replication, meaning: A replica is stopped or a replication slot is inactive.}
- {metric: archive_failures, at_least: 1, category: transaction_log, meaning: The archive command has failed.}
