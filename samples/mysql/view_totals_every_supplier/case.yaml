format: 1
engine: mysql
access: [readonly, managed]
category: configuration
dataset: warehouse
rewrite: true
ticket: >
  Opening one supplier's statement now makes the server as busy as the whole year-end run does. Our buyers open them
  while they haggle, and need them up to the minute. It began around the time of the consultant's visit, and no
  table or view has changed.
accounts: [purchasing]
fault:
  - sql: |
      SET PERSIST optimizer_switch = 'derived_condition_pushdown=off,skip_scan=off';
      SET PERSIST join_buffer_size = 524288
  - session: buyers-desk
    as: purchasing
    copies: 2
    sql: SELECT s_name FROM supplier WHERE s_suppkey = 12
symptom: {kind: slow}
keep:
  sessions: [buyers-desk]
