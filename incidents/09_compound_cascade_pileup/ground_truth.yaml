summary: >
  answers.attempt_id has no index, so the clear-out's cascade scans all answers for each attempt that it deletes.
  Meanwhile it holds its school's row, every hand-in at that school waits for the row, and the waiters have taken all
  the connection slots.
causes:
  - code: unindexed_foreign_key
    also: [missing_index]
    objects: [answers.attempt_id]
    any_of: [answers_attempt_id_fkey, answers_attempt_id_idx]
    related: [attempts, quizzes]
    clues:
      - {file: pg_stat_statements.csv, pattern: 'DELETE FROM ONLY "+public"+\."+answers"+ WHERE .*attempt_id'}
      - {file: pg_stat_activity.csv, pattern: 'yearly-clear-out,client backend,active,.*DELETE FROM quizzes'}
  - code: lock_contention
    also: [long_running_transaction, hot_row]
    objects: [schools]
    any_of: [yearly-clear-out]
    related: [housekeeping, quiz-web]
    clues:
      - {file: pg_stat_activity.csv, pattern: 'quiz-web,client backend,active,Lock,transactionid,.*UPDATE schools'}
  - code: connection_exhaustion
    related: [max_connections, superuser_reserved_connections, app]
    clues:
      - {file: server.log, pattern: remaining connection slots are reserved}
chain: [runaway_query]
