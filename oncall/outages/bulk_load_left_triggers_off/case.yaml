format: 2
application: market
category: integrity
difficulty: compound
levers: [joined_evidence]
access: [readonly, managed]
ticket: >
  From Sellers: two shops have sold things today, and the balance in their portal is still yesterday's. Money changed the
  secret of the payment webhook this morning. Could payments be getting lost?
fault:
  - traffic: 100
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/scripts/spring_campaign.sql" || true
  - traffic: 400
goals:
  each bonus is paid once: |
    SELECT seller_id FROM (
      SELECT id AS seller_id, -2500 AS cents FROM sellers WHERE id % 4 = 0
      UNION ALL SELECT seller_id, amount_cents FROM seller_ledger WHERE order_id IS NULL AND kind <> 'payout') b GROUP BY 1 HAVING sum(cents) <> 0
