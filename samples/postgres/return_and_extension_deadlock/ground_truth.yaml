summary: >
  book_return locks the hire and then the account, while extend_hire locks the account and then the hire. When both
  run for one hire, each holds the row that the other needs.
causes:
  - code: deadlock
    objects: [extend_hire, book_return]
    any_of: [extend_hire, book_return, trade_accounts, hires]
    related: [yard, returns-desk, customer-app]
chain: [lock_contention, routine_logic_error]
