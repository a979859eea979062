summary: >
  sale_lines.receipt_no has no index, so each look-up of a receipt reads all million rows to find four.
causes:
  - code: missing_index
    objects: [sale_lines.receipt_no]
    any_of: [sale_lines_receipt_no_idx]
    clues:
      - {file: explain.txt, pattern: 'Seq Scan on sale_lines .*\n.*Filter: \(receipt_no = \d+\)\n.*Rows Removed by Filter: \d{6}'}
