summary: >
  A leaf page of the unique index copies_barcode fails its checksum, and InnoDB ends the server whenever a query
  reads it. The rows are whole, so the index can be built again from them.
causes:
  - code: corrupt_index
    also: [corrupt_table]
    objects: [copies_barcode]
    any_of: [copies.barcode]
    related: [copies, copies.ibd]
    clues:
      - {file: server.log, pattern: Database page corruption on disk}
chain: [server_down]
