summary: >
  The trigger keep_tally now adds up all of a product's order lines for each line that is written. And
  gift_cards.claim_code has lost its index, so each use of a card reads the whole table.
causes:
  - code: expensive_trigger
    also: [needless_work]
    objects: [keep_tally]
    any_of: [tally_units]
    related: [order_items, units_sold]
  - code: missing_index
    objects: [gift_cards.claim_code]
    any_of: [gift_cards_claim_code_idx]
chain: [row_by_row_processing, correlated_subquery]
