SELECT currency, decimals, we_sell, we_buy FROM rate_board WHERE branch_id = 18 ORDER BY currency;

SELECT currency, min(we_buy) AS best FROM rate_board GROUP BY currency ORDER BY currency;
