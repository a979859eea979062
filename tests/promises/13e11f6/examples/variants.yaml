format: 1
vary:
  - words: {billing: shipping, shipping: billing}    # moves the fault to another column
    not_in: setup
  - words:
      cart: [basket, bag]
      carts: [baskets, bags]
  - words: {"2025-04-21": ["2025-04-12", "2025-05-03"]}
distractions:
  - {session: newsletter, as: app, sql: SELECT count(*) FROM shoppers}
