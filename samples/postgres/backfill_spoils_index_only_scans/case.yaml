format: 1
engine: postgres
access: [readonly, managed]
category: mvcc
dataset: warehouse
rewrite: true
ticket: >
  The supplier scorecard reads many times more than it did before the weekend, and purchasing sit waiting for it.
  Its figures are right, and we have no more suppliers or orders to speak of.
fault:
  - sql: |
      ALTER TABLE lineitem SET (autovacuum_enabled = off);
      UPDATE lineitem SET l_comment = l_comment || ', dock 4' WHERE l_orderkey % 12 = 0 AND l_linenumber = 1;
      SELECT pg_stat_force_next_flush()
  - session: portal
    as: app
    copies: 2
    sql: SELECT s_name FROM supplier WHERE s_suppkey = 12
symptom: {kind: slow}
keep:
  sessions: [portal]
