format: 1
engine: postgres
access: [readonly, managed]
category: configuration
dataset: warehouse
rewrite: true
ticket: >
  The month-end freight summary used to appear at once, and since last week's tuning session it reads far more than
  it did, whichever month we ask for. The figures are right. Finance would be glad of anything that makes it cheaper
  than it ever was.
accounts: [finance]
fault:
  - sql: |
      ALTER DATABASE appdb SET enable_partition_pruning = off;
      ALTER DATABASE appdb SET enable_partitionwise_aggregate = on;
      ALTER DATABASE appdb SET default_statistics_target = 200
  - session: ledger-sync
    as: finance
    sql: SELECT count(*) FROM supplier WHERE s_acctbal < 0
symptom: {kind: slow}
keep:
  sessions: [ledger-sync]
