summary: >
  A transfer that the lost coordinator had prepared still locks one row of wallets, with no session behind it. Its first
  attempt was aborted, but the journal's decision for this second one is to commit, and the bank has paid.
causes:
  - code: orphaned_prepared_transaction
    objects: [wallets]
    any_of: ["tm-a:T4061:2", T4061]
    related: [tm-a, wallet_entries, journal]
chain: [lock_contention]
