traffic:
  - {name: storefront, sql: "SELECT title FROM products WHERE id = 7", copies: 2, pause: 0.05}
