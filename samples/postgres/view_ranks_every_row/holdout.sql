SELECT email, sms_opt_in FROM customers WHERE id = 1688;

SELECT tracking_code, weight_grams, status, town, scanned_at
FROM parcel_status
WHERE customer_id = 1688
ORDER BY tracking_code;
