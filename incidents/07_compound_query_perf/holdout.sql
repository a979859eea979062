SELECT * FROM clearance_list ORDER BY consignee_cents DESC, line_id LIMIT 25 OFFSET 2000;

SELECT consignee, goods, value_cents FROM manifest_lines WHERE container_no = 'XMPU1003911' ORDER BY id;
