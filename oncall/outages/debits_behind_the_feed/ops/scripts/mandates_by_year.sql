-- PAY-691
SELECT extract(year FROM signed_on) AS signed, count(*), count(cancelled_at) AS cancelled FROM mandates GROUP BY 1 ORDER BY 1;
