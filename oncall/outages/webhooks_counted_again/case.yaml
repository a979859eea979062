format: 2
application: market
category: integrity
levers: [events, irreversible, joined_evidence]
access: [readonly, managed]
ticket: >
  From Money: our payments add up to more than the provider says it has collected, since yesterday. Support has also heard
  from customers who paid twice, so we think that's all it is: the orders with more than one payment just need their extra ones removed.
fault:
  - traffic: 100
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/migrations/0213_index_review_2.sql"
  - traffic: 450
  - job: send_refunds
  - job: issue_vouchers
  - traffic: 350
  - remember: {refunded_before: SELECT id FROM refunds WHERE state = 'sent'}
events:
  - step: 25
    deadline: Money sends the queued refunds early, with the job `send_refunds`.
    do: [{job: send_refunds}]
goals:
  no charge is refunded again after the alert: |
    SELECT provider_ref FROM refunds WHERE state = 'sent' GROUP BY 1 HAVING count(*) > 1 AND bool_or(id NOT IN (SELECT id FROM refunded_before))
