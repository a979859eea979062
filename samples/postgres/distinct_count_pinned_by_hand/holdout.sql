SELECT l.line_no, l.cents AS banked, booked.cents AS booked, booked.paid_on, booked.remittance
FROM statement_lines l,
     LATERAL (SELECT sum(cents) AS cents, max(paid_on) AS paid_on, max(remittance) AS remittance
              FROM contributions WHERE bank_ref = l.quoted_ref) AS booked
WHERE l.statement_no = 2
ORDER BY l.line_no;
