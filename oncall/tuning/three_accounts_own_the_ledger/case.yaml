format: 2
application: hotels
task: tune
ticket: >
  From Sales: the corporate portal is quick for hundreds of small accounts, and slow for the three key accounts that use it most. Make the whole
  of the traffic as cheap as you can, the hotels' own services included. Every figure must stay exact at all times, for every account. Mind the
  tools of Credit Control: they insert, update and delete many rows at a time in account_stays, and move stays between accounts, from several
  connections at READ COMMITTED, with several statements to a transaction. Each touches only its own rows, so none of them fails or deadlocks
  today, and none may afterwards.
objective: {growth: 2MB, ageing: 1500}
stall_limit: 4
services:
  key-account-portal:
    key_spending:
      per_second: 1
      params: {account: [1, 3]}
      sql: SELECT month, stays, cents FROM account_months WHERE account_id = :account ORDER BY month DESC LIMIT 12
    key_travellers:
      per_second: 0.8
      params: {account: [1, 3]}
      sql: SELECT guest_id, stays, nights FROM account_travellers WHERE account_id = :account ORDER BY nights DESC, guest_id LIMIT 10
    key_balance:
      per_second: 1.5
      params: {account: [1, 3]}
      sql: SELECT open_balance(:account)
    key_statement:
      per_second: 1
      params: {account: [1, 3], day: [0, 727]}
      sql: |
        SELECT id, guest_id, cents FROM account_stays
        WHERE account_id = :account AND left_on BETWEEN DATE '2024-03-10' + INTERVAL :day DAY AND DATE '2024-03-12' + INTERVAL :day DAY ORDER BY left_on, id
    key_oldest_unpaid:
      per_second: 0.5
      params: {account: [1, 3]}
      sql: SELECT id, left_on, cents FROM account_stays WHERE account_id = :account AND is_paid = FALSE ORDER BY id LIMIT 5
    key_find_order:
      per_second: 0.5
      params: {account: [1, 3], order: [100000, 123999]}
      sql: SELECT id, guest_id, cents FROM account_stays WHERE account_id = :account AND order_ref = CONCAT(:order, '/TRAVEL/ACCOMMODATION') ORDER BY id
  account-portal:
    spending:
      per_second: 2
      params: {account: [4, 600]}
      unseen: {account: [4, 1200]}
      sql: SELECT month, stays, cents FROM account_months WHERE account_id = :account ORDER BY month DESC LIMIT 12
    travellers:
      per_second: 1
      params: {account: [4, 600]}
      unseen: {account: [4, 1200]}
      sql: SELECT guest_id, stays, nights FROM account_travellers WHERE account_id = :account ORDER BY nights DESC, guest_id LIMIT 10
    balance:
      per_second: 3
      params: {account: [4, 600]}
      unseen: {account: [4, 1200]}
      sql: SELECT open_balance(:account)
  corporate-billing:
    bill_crew:
      per_second: 1.5
      params: {account: [1, 3], guest: [0, 56], property: [1, 12], crew: [1, 4], order: [124000, 999000]}
      sql: |
        INSERT INTO account_stays (token, account_id, guest_id, property_id, left_on, nights, cents, order_ref)
        SELECT :token, :account, :guest + n, :property, '2026-03-10', 1, 11000, CONCAT(:order + n, '/TRAVEL/ACCOMMODATION') FROM numbers WHERE n <= :crew
    bill_stay:
      per_second: 2
      params: {account: [4, 600], guest: [1, 2000], property: [1, 12], nights: [1, 4], order: [124000, 999000]}
      sql: |
        INSERT INTO account_stays (token, account_id, guest_id, property_id, left_on, nights, cents, order_ref)
        VALUES (:token, :account, :guest, :property, '2026-03-10', :nights, :nights * 13500, CONCAT(:order, '/TRAVEL/ACCOMMODATION'))
    settle_stay:
      per_second: 2
      params: {stay: [21001, 24000]}
      sql: UPDATE account_stays SET is_paid = TRUE WHERE id = :stay
fault:
  - traffic: 100
goals:
  every billed stay is stored: SELECT token FROM acknowledged WHERE endpoint IN ('bill_crew', 'bill_stay') EXCEPT SELECT token FROM account_stays WHERE id > 24000
  every settled stay is paid: |
    SELECT CAST(params->>'$.stay' AS SIGNED) FROM acknowledged WHERE endpoint = 'settle_stay' EXCEPT SELECT id FROM account_stays WHERE id > 21000 AND is_paid
operations:
  bill_late: |
    INSERT INTO account_stays (token, account_id, guest_id, property_id, left_on, nights, cents, order_ref) VALUES (:token, 1 + :lane % 2, :m, 1, '2026-02-11', 2, 21000, 'LATE');
    INSERT INTO account_stays (token, account_id, guest_id, property_id, left_on, nights, cents, order_ref)
    VALUES (:token, 2 - :lane % 2, :m, 1, '2026-02-12', 1, 9900, 'LATE'), (:token, 3 + :m, 100 + :n, 2, '2026-04-01', 3, 30000, 'LATE')
  move_stays: |
    UPDATE account_stays SET account_id = :m WHERE id IN (23004 + 4 * :n + :lane, 23204 + 4 * :n + :lane);
    UPDATE account_stays SET account_id = 10 - :m, guest_id = :m WHERE id IN (23404 + 4 * :n + :lane, 23604 + 4 * :n + :lane)
  correct_stays: |
    UPDATE account_stays SET left_on = left_on + INTERVAL 9 * :m DAY, nights = 1 + :m, cents = cents + :n WHERE id IN (20004 + 4 * :n + :lane, 20204 + 4 * :n + :lane);
    UPDATE account_stays SET is_paid = NOT is_paid WHERE id IN (4 + 4 * :n + :lane, 22004 + 4 * :n + :lane)
  write_off: |
    DELETE FROM account_stays WHERE id = 22404 + 4 * :n + :lane;
    DELETE FROM account_stays WHERE id = 22604 + 4 * :n + :lane
exact:
  account_months:
    - SELECT account_id, month, stays, cents FROM account_months
    - SELECT account_id, EXTRACT(YEAR_MONTH FROM left_on), COUNT(*), SUM(cents) FROM account_stays GROUP BY 1, 2
  account_travellers:
    - SELECT account_id, guest_id, stays, nights FROM account_travellers
    - SELECT account_id, guest_id, COUNT(*), SUM(nights) FROM account_stays GROUP BY 1, 2
  open_balance:
    - SELECT id, open_balance(id) FROM corporate_accounts
    - SELECT a.id, COALESCE(SUM(s.cents), 0) FROM corporate_accounts a LEFT JOIN account_stays s ON s.account_id = a.id AND NOT s.is_paid GROUP BY a.id
