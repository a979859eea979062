summary: >
  A transfer that the lost coordinator had prepared still locks one row of wallets, with no session behind it. The
  journal shows that the bank refused it and the decision was to abort.
causes:
  - code: orphaned_prepared_transaction
    objects: [wallets]
    any_of: ["tm-a:T4061:1", T4061]
    related: [tm-a, wallet_entries, journal]
chain: [lock_contention]
