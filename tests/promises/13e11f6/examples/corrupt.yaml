fault:
  - corrupt: {table: copies, index: copies_barcode, page: 5}
