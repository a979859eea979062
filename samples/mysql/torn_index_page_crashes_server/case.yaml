format: 1
engine: mysql
category: integrity
family: torn_page
difficulty: hard
ticket: >
  The library system is down at every branch. All seemed well on Monday, until the database went away in the middle
  of the morning. We started it again, and it went away again as soon as the returns desk scanned a certain trolley
  of books.
fault:
  - shell: mysqldump --set-gtid-purged=OFF appdb > ~/friday.sql
  - sql: |
      INSERT INTO loans (copy_id, member_id, lent_on, due_on)
      SELECT id, 1 + id * 11 % 700, '2025-03-08', '2025-03-29' FROM copies WHERE id % 20 = 7 AND id < 3000
  - corrupt: {table: copies, index: copies_barcode, page: 5}
  # The returns desk finds the page.
  - shell: |
      ! mysql --user app --execute "SELECT count(*) FROM copies FORCE INDEX (copies_barcode) WHERE barcode > '3'" || exit
      stop-server
symptom: {kind: down}
keep:
  checks:
    - name: new copies can be catalogued anywhere in the range of barcodes
      sql: |
        INSERT INTO copies
        SELECT 10000 + id, concat(left(barcode, 13), 'X'), title, branch_id, shelf_mark FROM copies WHERE id % 100 = 0;
        SELECT count(*) FROM copies WHERE id > 10000
      rows: [[60]]
