format: 1
engine: postgres
accounts: [batch, finance]
restricted_accounts: [partner]
stall_limit: 2
on_connect:
  parcels: PREPARE timeline (int) AS SELECT id, code, depot, seen_at FROM parcel_timeline WHERE shipment_id = $1 ORDER BY id
services:
  storefront:
    product_page:
      per_second: 2
      params: {product: [1, 12000]}
      sql: SELECT p.title, price_cents, on_hand, blurb, score FROM products p JOIN stock s ON s.product_id = p.id LEFT JOIN product_ranks r ON r.product_id = p.id WHERE p.id = :product
    category_page:
      per_second: 1
      params: {category: [1, 20]}
      sql: SELECT product_id, title FROM product_ranks WHERE category_id = :category ORDER BY score DESC, product_id LIMIT 20
    my_orders:
      per_second: 0.5
      params: {customer: [200, 3000]}
      sql: SELECT id, status, total_cents FROM orders WHERE customer_id = :customer ORDER BY placed_at DESC LIMIT 10
    write_review:
      per_second: 0.3
      params: {product: [1, 12000], customer: [1, 3000], stars: [1, 5]}
      sql: INSERT INTO reviews (token, product_id, customer_id, stars) VALUES (:token, :product, :customer, :stars)
    log_search:
      per_second: 0.3
      params: {category: [1, 20]}
      sql: INSERT INTO search_log (token, category_id) VALUES (:token, :category)
  parcels:
    track_parcel:
      per_second: 1.5
      params: {shipment: [1, 250]}
      sql: EXECUTE timeline(:shipment)
  checkout:
    add_to_cart:
      per_second: 2
      params: {customer: [1, 150], product: [1, 600], quantity: [1, 3]}
      sql: INSERT INTO cart_items (customer_id, product_id, quantity, unit_cents) SELECT :customer, id, :quantity, price_cents FROM products WHERE id = :product FOR SHARE ON CONFLICT DO NOTHING
    buy:
      per_second: 1.2
      params: {customer: [1, 150], product: [1, 600]}
      sql: |
        INSERT INTO cart_items (customer_id, product_id, quantity, unit_cents) SELECT :customer, id, 1, price_cents FROM products WHERE id = :product FOR SHARE ON CONFLICT DO NOTHING;
        SELECT place_order(:token, :customer)
  seller-portal:
    set_price:
      per_second: 1
      params: {product: [1, 600], tens: [60, 1900]}
      sql: |
        UPDATE products SET price_cents = :tens * 10 WHERE id = :product;
        INSERT INTO price_history (token, product_id, price_cents) VALUES (:token, :product, :tens * 10)
    upload_feed:
      per_second: 0.8
      params: {product: [1, 400], tens: [60, 900]}
      sql: SELECT load_feed(:token, ARRAY[:product, :product + 400, :product + 800], :tens * 10)
    receive_goods:
      per_second: 0.5
      params: {product: [1, 600], units: [5, 50]}
      sql: INSERT INTO stock_movements (product_id, change, kind) VALUES (:product, :units, 'receipt')
    statement:
      per_second: 0.5
      params: {seller: [1, 400]}
      sql: |
        SELECT balance_cents FROM seller_balances WHERE seller_id = :seller;
        SELECT kind, amount_cents FROM seller_ledger WHERE seller_id = :seller ORDER BY id DESC LIMIT 20
  seller-accounts:
    change_iban:
      per_second: 0.3
      params: {seller: [1, 100], account: [1000000000, 2000000000]}
      sql: SELECT change_payout_account(:token, :seller, 'iban', 'DE4437040044' || :account)
    buy_label:
      per_second: 2.5
      params: {seller: [1, 400], net: [380, 1780]}
      sql: SELECT issue_label_invoice(:token, :seller, :net)
  payments:
    payment_confirmed:
      per_second: 1.4
      sql: SELECT record_payment(id, 'ch_' || md5(token), total_cents) FROM (SELECT * FROM orders WHERE status = 'placed' ORDER BY id LIMIT 1) due
    payment_repeated:
      per_second: 0.5
      params: {back: [0, 5]}
      sql: SELECT record_payment(order_id, 'ch_' || md5(:token), amount_cents) FROM (SELECT * FROM payments ORDER BY id DESC OFFSET :back LIMIT 1) recent
    payment_redelivered:
      per_second: 1
      params: {back: [0, 9]}
      sql: SELECT record_payment(order_id, provider_ref, amount_cents) FROM (SELECT * FROM payments ORDER BY id DESC OFFSET :back LIMIT 1) recent
  carrier-gateway:
    scan:
      per_second: 1.5
      params: {shipment: [20000, 29999], step: [1, 3]}
      sql: SELECT record_scan(:token, :shipment, (ARRAY['sorted', 'at_depot', 'delivered'])[:step])
    notify:
      per_second: 0.5
      sql: SELECT send_notifications()
  mailer:
    set_consent:
      per_second: 0.4
      params: {customer: [1, 300], wanted: [0, 1]}
      sql: SELECT set_consent(:token, :customer, :wanted = 1)
    send_mail:
      per_second: 0.5
      sends: true
      sql: |
        UPDATE mail_outbox SET state = 'sent' WHERE state = 'queued' AND campaign_id = ANY (ARRAY(SELECT id FROM campaigns WHERE state = 'released'))
        RETURNING campaign_id, customer_id
  plus:
    membership_page:
      per_second: 0.4
      params: {membership: [1, 1500]}
      sql: SELECT fee_cents, renews_on, period, state FROM memberships m JOIN dues d ON d.membership_id = m.id WHERE m.id = :membership ORDER BY period DESC LIMIT 3
    collect_dues:
      per_second: 0.5
      sends: true
      sql: |
        WITH taken AS (UPDATE dues SET state = 'collected' WHERE state = 'due' RETURNING *),
             charges AS (SELECT t.*, m.ref, m.method FROM taken t JOIN mandates m ON m.membership_id = t.membership_id AND m.is_current),
             receipts AS (INSERT INTO dues_receipts (due_id, channel, amount_cents) SELECT id, method, amount_cents FROM charges)
        SELECT id AS due_id, ref AS mandate, period, amount_cents FROM charges
  dashboards:
    sales_by_day:
      per_second: 0.1
      sql: SELECT placed_at::date, sum(total_cents) FROM orders GROUP BY 1
jobs:
  rebuild_ranks: {as: batch, sql: CALL rebuild_ranks()}
  partner_feed: {as: partner, sql: "INSERT INTO partner_exports (products) SELECT count(*) FROM product_ranks"}
  flush_notifications: {as: batch, sql: SELECT send_notifications()}
  delivery_proofs: {as: batch, sql: CALL file_delivery_proofs()}
  bill_carriers: {as: batch, sql: CALL bill_carriers()}
  send_refunds:
    as: batch
    sends: true
    sql: UPDATE refunds SET state = 'sent' WHERE state = 'queued' RETURNING id, provider_ref, amount_cents
  issue_vouchers: {as: batch, sql: CALL issue_vouchers()}
  test_deposits:
    as: batch
    sends: true
    sql: |
      WITH tested AS (
        UPDATE account_changes SET tested_at = clock_timestamp()
        WHERE tested_at IS NULL AND field = 'iban' AND outcome = 'applied' AND seller_id NOT IN (SELECT seller_id FROM payout_holds) RETURNING seller_id)
      SELECT seller_id, iban, 1 AS cents FROM payout_accounts WHERE seller_id IN (SELECT seller_id FROM tested) ORDER BY 1
  pay_sellers: {as: batch, sql: CALL pay_sellers()}
  sync_crm: {as: batch, sql: CALL sync_crm()}
  queue_campaign: {as: batch, sql: CALL queue_campaign()}
  raise_dues: {as: batch, sql: CALL raise_dues()}
  file_vat: {as: batch, sends: true, sql: SELECT * FROM close_tax_day()}
remember_healthy:
  first_prices: SELECT id, price_cents FROM products
  first_ids: SELECT (SELECT max(id) FROM orders) AS orders, (SELECT max(id) FROM stock_movements) AS movements, (SELECT max(id) FROM dues) AS dues, (SELECT max(id) FROM refunds) AS refunds
  first_scans: SELECT max(id) AS last, count(*) AS scans, sum(id::bigint * shipment_id) AS digest FROM tracking_events
  first_vouchers: SELECT count(*) AS spent FROM vouchers WHERE state = 'spent'
  mailable: |
    SELECT id, country FROM customers JOIN marketing_consents ON customer_id = id
    WHERE id > 300 AND subscribed AND lower(email) NOT IN (SELECT lower(email) FROM mail_suppressions)
remember_at_alert:
  old_ledger: SELECT max(id) AS last, sum(hashtext((id, seller_id, order_id, kind, amount_cents)::text)) AS digest FROM seller_ledger
  old_orders: SELECT max(order_id) AS last, sum(hashtext((order_id, product_id, quantity, unit_cents, added_at)::text)) AS digest FROM order_items
  old_invoices: SELECT max(id) AS last, sum(hashtext((id, country, supplied_on, net_cents, vat_cents)::text)) AS digest FROM label_invoices
invariants:
  every order is stored: SELECT token FROM acknowledged WHERE endpoint = 'buy' EXCEPT SELECT token FROM orders
  an order's total is that of its items: SELECT id, total_cents FROM orders EXCEPT SELECT order_id, sum(quantity * unit_cents) FROM order_items GROUP BY 1
  orders are never edited: |
    SELECT last FROM old_orders o WHERE digest <> (SELECT sum(hashtext((order_id, product_id, quantity, unit_cents, added_at)::text)) FROM order_items WHERE order_id <= o.last)
  what was put in a cart is there or was ordered: |
    SELECT (params->>'customer')::int AS customer_id, (params->>'product')::int AS product_id FROM acknowledged WHERE endpoint IN ('add_to_cart', 'buy')
    EXCEPT SELECT customer_id, product_id FROM cart_items EXCEPT SELECT customer_id, product_id FROM orders JOIN order_items ON order_id = id
  every review and search is stored: |
    SELECT token FROM acknowledged WHERE endpoint IN ('write_review', 'log_search') EXCEPT SELECT token FROM reviews EXCEPT SELECT token FROM search_log
  every product is ranked by its reviews: |
    SELECT id FROM products p LEFT JOIN (SELECT product_id AS id, sum(stars) AS stars FROM reviews GROUP BY 1) r USING (id)
    LEFT JOIN product_ranks k ON k.product_id = p.id WHERE k.score IS DISTINCT FROM coalesce(stars, 0)
  partners get the whole catalogue: SELECT id FROM partner_exports WHERE products <> (SELECT count(*) FROM products)
  every price change is on record: |
    SELECT token FROM acknowledged WHERE endpoint IN ('set_price', 'upload_feed')
    EXCEPT SELECT token FROM price_history EXCEPT SELECT token FROM feed_batches JOIN feed_rows ON batch_id = id
  each price is the last that its seller set: |
    SELECT id, p.price_cents FROM products p JOIN first_prices f USING (id) LEFT JOIN (
      SELECT DISTINCT ON (product_id) product_id AS id, price_cents FROM (
        SELECT product_id, price_cents, changed_at FROM price_history WHERE token IN (SELECT token FROM acknowledged)
        UNION ALL SELECT product_id, price_cents, finished_at FROM feed_rows JOIN feed_batches ON id = batch_id WHERE state = 'applied') changes
      ORDER BY product_id, changed_at DESC) latest USING (id)
    WHERE p.price_cents <> coalesce(latest.price_cents, f.price_cents)
  no cart is overpriced, and what an order was overcharged is credited: |
    WITH timeline AS (
      SELECT *, lead(since, 1, 'infinity') OVER (PARTITION BY product_id ORDER BY since) AS until FROM (
        SELECT id AS product_id, price_cents, '-infinity'::timestamptz AS since FROM first_prices WHERE id <= 600
        UNION ALL SELECT product_id, price_cents, changed_at FROM price_history WHERE token IN (SELECT token FROM acknowledged)
        UNION ALL SELECT product_id, price_cents, finished_at FROM feed_rows JOIN feed_batches ON id = batch_id WHERE state = 'applied') changes),
    excess AS (
      SELECT order_id, customer_id, sum(quantity * (unit_cents - price_cents)) AS cents FROM (
        SELECT order_id, customer_id, product_id, quantity, unit_cents, added_at FROM order_items JOIN orders ON id = order_id WHERE id > (SELECT orders FROM first_ids)
        UNION ALL SELECT 0, customer_id, product_id, quantity, unit_cents, added_at FROM cart_items) lines
      JOIN timeline USING (product_id) WHERE added_at >= since AND added_at < until AND unit_cents > price_cents GROUP BY 1, 2)
    SELECT nullif(order_id, 0) AS order_id, customer_id, cents, credited FROM excess
    FULL JOIN (SELECT order_id, customer_id, sum(amount_cents) AS credited FROM customer_credits WHERE reason = 'price_error' GROUP BY 1, 2) c USING (order_id, customer_id)
    WHERE coalesce(cents, 0) <> coalesce(credited, 0)
  stock equals its movements: SELECT product_id, sum(change) FROM stock_movements GROUP BY 1 EXCEPT SELECT product_id, on_hand FROM stock
  movements equal the goods received and sold: |
    SELECT product_id FROM (
      SELECT product_id, change FROM stock_movements WHERE id > (SELECT movements FROM first_ids) AND kind IN ('sale', 'receipt')
      UNION ALL SELECT product_id, quantity FROM order_items WHERE order_id > (SELECT orders FROM first_ids)
      UNION ALL SELECT (params->>'product')::int, -(params->>'units')::int FROM acknowledged WHERE endpoint = 'receive_goods') m GROUP BY 1 HAVING sum(change) <> 0
  balances equal the ledger: |
    SELECT seller_id, sum(amount_cents) FROM (SELECT seller_id, amount_cents FROM seller_ledger UNION ALL SELECT seller_id, amount_cents FROM seller_ledger_closed) l GROUP BY 1
    EXCEPT SELECT seller_id, balance_cents FROM seller_balances
  sellers are credited once for each sale: |
    SELECT order_id, seller_id FROM (
      SELECT order_id, seller_id, -quantity * unit_cents AS cents FROM order_items JOIN orders ON id = order_id WHERE status = 'paid'
      UNION ALL SELECT order_id, seller_id, amount_cents FROM seller_ledger UNION ALL SELECT order_id, seller_id, amount_cents FROM seller_ledger_closed) l
    WHERE order_id IS NOT NULL GROUP BY 1, 2 HAVING sum(cents) <> 0
  the ledger is append-only: |
    SELECT last FROM old_ledger o WHERE digest <> (SELECT sum(hashtext((id, seller_id, order_id, kind, amount_cents)::text)) FROM seller_ledger WHERE id <= o.last)
  each charge has one payment: |
    SELECT ref FROM (SELECT 'ch_' || md5(token) AS ref FROM orders WHERE status = 'paid' UNION ALL SELECT 'ch_' || md5(token) FROM acknowledged WHERE endpoint = 'payment_repeated'
                     UNION ALL SELECT provider_ref FROM refunds WHERE id <= (SELECT refunds FROM first_ids)) c
    FULL JOIN (SELECT provider_ref AS ref, count(*) AS copies FROM payments GROUP BY 1) p USING (ref) WHERE copies IS DISTINCT FROM 1 OR c.ref IS NULL
  a further charge is refunded once, and any more is written off: |
    SELECT provider_ref, sum(cents) FROM (
      (SELECT DISTINCT provider_ref, -amount_cents AS cents FROM payments p JOIN orders o ON o.id = p.order_id WHERE provider_ref <> 'ch_' || md5(token))
      UNION ALL SELECT provider_ref, amount_cents FROM refunds WHERE state = 'sent'
      UNION ALL SELECT provider_ref, -amount_cents FROM write_offs WHERE reason = 'over_refund') r GROUP BY 1 HAVING sum(cents) <> 0
  refunds that went out stay on record: |
    SELECT (data->>'id')::bigint AS id, (data->>'amount_cents')::int FROM sent WHERE sender = 'send_refunds' EXCEPT SELECT id, amount_cents FROM refunds WHERE state = 'sent'
  points and vouchers equal purchases: |
    SELECT customer_id, sum(points) FROM (
      SELECT customer_id, -(total_cents / 100) AS points FROM orders WHERE status = 'paid'
      UNION ALL SELECT id, points FROM customers UNION ALL SELECT customer_id, 200 FROM vouchers WHERE state <> 'void') p GROUP BY 1 HAVING sum(points) <> 0
  nobody with an open voucher owes points: SELECT id, points FROM customers WHERE points < 0 AND id IN (SELECT customer_id FROM vouchers WHERE state = 'open')
  spent vouchers stay spent: SELECT spent FROM first_vouchers WHERE spent <> (SELECT count(*) FROM vouchers WHERE state = 'spent')
  a payout account is the last that its seller gave, or is on hold: |
    SELECT seller_id FROM (
      SELECT DISTINCT ON (1) (params->>'seller')::int AS seller_id, 'DE4437040044' || (params->>'account') AS given FROM acknowledged WHERE endpoint = 'change_iban' ORDER BY 1, number DESC) a
    LEFT JOIN payout_accounts USING (seller_id) WHERE iban IS DISTINCT FROM given AND seller_id NOT IN (SELECT seller_id FROM payout_holds WHERE reason = 'account_unknown')
  every change of account is on record: SELECT token FROM acknowledged WHERE endpoint = 'change_iban' EXCEPT SELECT token FROM account_changes
  other teams' holds stay: VALUES (391, 'compliance'), (394, 'compliance'), (398, 'insolvency') EXCEPT SELECT seller_id, reason FROM payout_holds
  every scan is stored and notified once: |
    SELECT a.token FROM acknowledged a LEFT JOIN tracking_events e USING (token) LEFT JOIN notifications n ON n.event_id = e.id
    WHERE endpoint = 'scan' GROUP BY 1 HAVING count(n.id) <> 1
  scans are numbered in the order of their arrival: |
    SELECT id FROM (SELECT id, lag(id) OVER (ORDER BY number) AS before FROM acknowledged JOIN tracking_events USING (token) WHERE endpoint = 'scan') s WHERE id <= before
  old scans are kept: |
    TABLE first_scans EXCEPT SELECT max(id), count(*), sum(id::bigint * shipment_id) FROM tracking_events WHERE id BETWEEN 1 AND (SELECT last FROM first_scans)
  every delivery has its proof, and every sorting is billed: |
    SELECT id FROM (SELECT id, shipment_id FROM tracking_events WHERE code IN ('delivered', 'sorted')) e
    FULL JOIN (SELECT event_id AS id, shipment_id FROM delivery_proofs UNION ALL SELECT id, shipment_id FROM carrier_billing_scans) f USING (id)
    WHERE e.shipment_id IS DISTINCT FROM f.shipment_id
  every choice about mail is on record: SELECT token FROM acknowledged WHERE endpoint = 'set_consent' EXCEPT SELECT token FROM consent_events
  consent is the customer's last decision: |
    (SELECT DISTINCT ON (customer_id) customer_id, subscribed FROM (
      SELECT customer_id, subscribed, at FROM consent_events UNION ALL SELECT customer_id, opted_in, decided_at FROM crm_contacts WHERE confirmed OR NOT opted_in) d ORDER BY customer_id, at DESC)
    EXCEPT SELECT customer_id, subscribed FROM marketing_consents
  mail goes only to those who may get it, and once: |
    SELECT (data->>'campaign_id')::int AS campaign_id, (data->>'customer_id')::int AS customer_id FROM sent WHERE sender = 'send_mail' AND (data->>'customer_id')::int > 300
    EXCEPT ALL SELECT c.id, m.id FROM campaigns c JOIN mailable m USING (country)
  a campaign is queued for exactly its audience: |
    SELECT campaign_id, customer_id FROM (SELECT c.id AS campaign_id, m.id AS customer_id FROM campaigns c JOIN mailable m USING (country) WHERE state <> 'scheduled') a
    FULL JOIN (SELECT campaign_id, customer_id FROM mail_outbox WHERE state <> 'cancelled' AND customer_id > 300) o USING (campaign_id, customer_id)
    WHERE a.customer_id IS NULL OR o.customer_id IS NULL
  a due is charged once, and has its receipt: |
    SELECT id FROM dues d LEFT JOIN dues_receipts r ON r.due_id = d.id
    LEFT JOIN (SELECT (data->>'due_id')::bigint AS id, count(*) AS charges FROM sent WHERE sender = 'collect_dues' GROUP BY 1) s USING (id)
    WHERE id > (SELECT dues FROM first_ids) AND ((state = 'collected') <> (r.due_id IS NOT NULL) OR coalesce(charges, 0) <> coalesce(channel <> 'console', false)::int)
  no due waits for more than a day: SELECT id FROM dues WHERE state = 'due' AND period < (SELECT today FROM billing_calendar)
  every membership has the due of its period: |
    SELECT id, renews_on - 30 FROM memberships WHERE ended_on IS NULL EXCEPT SELECT membership_id, period FROM dues WHERE state <> 'waived'
  every label is invoiced: |
    SELECT token, (params->>'net')::int FROM acknowledged WHERE endpoint = 'buy_label' EXCEPT SELECT token, net_cents FROM label_invoices
  invoices are never edited: |
    SELECT last FROM old_invoices o WHERE digest <> (SELECT sum(hashtext((id, country, supplied_on, net_cents, vat_cents)::text)) FROM label_invoices WHERE id <= o.last)
  an invoice with its corrections has the right VAT: |
    SELECT id, vat_cents, corrected FROM label_invoices i LEFT JOIN (SELECT invoice_id AS id, sum(vat_cents) AS corrected FROM invoice_corrections GROUP BY 1) c USING (id)
    WHERE vat_cents + coalesce(corrected, 0) <> CASE
      WHEN country <> 'DE' AND EXISTS (SELECT FROM vat_registrations v WHERE v.seller_id = i.seller_id AND supplied_on BETWEEN valid_from AND coalesce(valid_until, supplied_on)) THEN 0
      ELSE round(net_cents * (SELECT rate_bp FROM vat_rates r WHERE r.country = i.country AND valid_from <= supplied_on ORDER BY valid_from DESC LIMIT 1) / 10000.0) END
  a VAT return is what was booked on its day: |
    SELECT day, country, sum(vat_cents) FROM (
      SELECT supplied_on AS day, country, vat_cents FROM label_invoices
      UNION ALL SELECT booked_on, country, c.vat_cents FROM invoice_corrections c JOIN label_invoices i ON i.id = invoice_id
      UNION ALL SELECT day, country, -vat_cents FROM vat_returns) b GROUP BY 1, 2 HAVING sum(vat_cents) <> 0
  filed returns are never edited: |
    SELECT (data->>'day')::date AS day, data->>'country' AS country, (data->>'vat_cents')::bigint FROM sent WHERE sender = 'file_vat' EXCEPT SELECT day, country::text, vat_cents FROM vat_returns
harmless_changes:
  index_wishlists: {sql: CREATE INDEX wishlist_items_product ON wishlist_items (product_id), log: "Shop       wishlists: index by product, for the back-in-stock mail"}
  ticket_language: {sql: ALTER TABLE support_tickets ADD COLUMN language char(2), log: Support    Tickets can carry a language.}
  pickup_points_to_half: {sql: UPDATE feature_flags SET percent = 50 WHERE name = 'pickup_points', log: Logistics  pickup_points 20% -> 50%}
  new_promo_code: {sql: "INSERT INTO promo_codes VALUES ('LIGHTS12', 12, 4000, false)", log: "Marketing  LIGHTS12 set up, not live yet"}
  analyze_addresses: {sql: ANALYZE customer_addresses, log: Platform   Statistics refreshed on customer_addresses.}
  returns_view: {sql: "CREATE VIEW returns_by_reason AS SELECT reason, count(*) AS requests FROM return_requests GROUP BY 1", log: Data       added view returns_by_reason}
  raise_basket_check: {sql: UPDATE fraud_rules SET threshold = 300000 WHERE name = 'basket_cents', log: "Money      Baskets go to review from 3,000 euros."}
  later_pickup: {sql: "UPDATE depots SET last_pickup = '18:30' WHERE name = 'Zwolle'", log: Logistics  Zwolle last pickup 17:45 -> 18:30}
  describe_ad_slots: {sql: COMMENT ON TABLE ad_slots IS 'Floor prices are per click', log: Data       table comments for the catalogue tool}
