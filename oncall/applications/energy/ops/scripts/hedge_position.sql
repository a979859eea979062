SELECT product, sum(mwh) AS mwh, round(sum(mwh * pounds_per_mwh) / sum(mwh), 2) AS mean_price FROM wholesale_trades GROUP BY 1;
