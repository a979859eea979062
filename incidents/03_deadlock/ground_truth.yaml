summary: >
  withdraw_for_transfer locks only the payer's row of wallets, and deposit_for_transfer locks the payee's later.
  Two transfers in opposite directions so take the same two rows in opposite order, and the server aborts one.
causes:
  - code: deadlock
    objects: [wallets]
    any_of: [withdraw_for_transfer, deposit_for_transfer]
    related: [payments-1, payments-2, app]
    clues:
      - {file: server.log, pattern: deadlock detected}
      - {file: server.log, pattern: 'while updating tuple .* in relation "wallets"'}
chain: [lock_contention, hot_row, routine_logic_error]
