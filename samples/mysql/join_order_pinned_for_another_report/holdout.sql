SELECT (SELECT sum(net) FROM sales_lines WHERE custkey = 2610 AND NOT returned) AS kept,
       (SELECT sum(net) FROM sales_lines WHERE custkey = 2610 AND returned) AS sent_back,
       (SELECT max(ordered_on) FROM sales_lines WHERE custkey = 2610) AS last_order;
