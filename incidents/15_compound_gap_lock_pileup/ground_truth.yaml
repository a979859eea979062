summary: >
  Finance's sheet made a locking read of today's payments, found none, and left its transaction open. It holds the gap
  at the end of the paid_at index, where each new payment must go. The waiting inserts have used up the connections
  that the account app is allowed.
causes:
  - code: gap_lock_contention
    also: [idle_in_transaction, lock_contention, long_running_transaction]
    objects: [payments]
    any_of: [takings-sheet, payments_paid_at]
    related: [finance, pay-api]
    clues:
      - {file: data_locks.csv, pattern: 'finance,payments,payments_paid_at,RECORD,X,GRANTED,.*supremum'}
      - {file: data_locks.csv, pattern: 'payments_paid_at,RECORD,"X,INSERT_INTENTION",WAITING'}
  - code: account_connection_limit
    also: [connection_exhaustion]
    objects: [app]
    any_of: [max_user_connections]
    clues:
      - {file: errors.csv, pattern: ER_USER_LIMIT_REACHED}
