format: 1
engine: mysql
access: [readonly, managed]
category: integrity
dataset: shop
expect: no_change
ticket: >
  Accounts noticed that the ids in payments skip numbers, and fear that rows are being lost. The card provider says
  that it took 4,000 payments in all. If any are missing we need them back.
fault:
  - session: provider-notices
    as: app
    sql: |
      INSERT IGNORE INTO payments (provider_ref, order_id, cents)
      SELECT provider_ref, order_id, cents FROM payments WHERE order_id = 39990
