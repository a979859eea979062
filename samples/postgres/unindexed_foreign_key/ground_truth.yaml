summary: >
  cart_items.cart_id has no index, so the foreign key's cascade scans all of cart_items
  for every cart that is deleted.
causes:
  - code: unindexed_foreign_key
    also: [missing_index]
    objects: [cart_items.cart_id]
    any_of: [cart_items_cart_id_fkey, cart_items_cart_id_idx]
    related: [carts]
