summary: One shop's price list was matched by SKU alone, and so repriced products of every shop. Carts and orders have taken those prices since.
causes:
- code: mistaken_data_change
  also: [inconsistent_data, cartesian_join]
  objects: [products.price_cents]
  any_of: [products]
  related: [products.sku, cart_items, order_items, orders, customer_credits, price_history, feed_rows, feed_batches]
