format: 2
application: energy
task: tune
ticket: >
  From Platform: since prepayment and the hubs moved here, the server spends its day on writes, and another region joins next month.
  Please make all our traffic as cheap as you can. The totals in runbooks/smart_prepayment.md must stay right.
  Metering's tools are not in `services/`. They insert, update, upsert and delete many rows at a time in prepay_ledger, power_samples and hub_devices, and call the
  same routines as the gateways, with several statements to a transaction, from several connections at READ COMMITTED. Each touches only the rows of its own
  meters and hubs, so none of them fails or deadlocks today. That must stay so.
objective: {growth: 3MB, ageing: 1500}
services:
  prepayment:
    charge_usage:
      per_second: 6
      params: {meter: [1, 300], pence: [5, 60]}
      sql: INSERT INTO prepay_ledger (token, meter_id, pence, posted_on) VALUES (:token, :meter, -:pence, today())
    top_up:
      per_second: 0.5
      params: {meter: [1, 300], pounds: [5, 50]}
      sql: SELECT top_up(:token, :meter, :pounds * 100, 'pp' || :token)
    show_balance:
      per_second: 1
      params: {meter: [1, 300]}
      sql: SELECT balance_pence FROM prepay_accounts WHERE meter_id = :meter
  sample-gateway:
    send_samples:
      per_second: 1
      params: {meter: [1, 30], hour: [8, 23]}
      sql: SELECT record_samples(:meter, today(), :hour * 12, ARRAY(SELECT 200 + (:meter * 31 + s * 17) % 900 FROM generate_series(:hour * 12, :hour * 12 + 11) s))
    resend_samples:
      per_second: 0.6
      params: {meter: [1, 30], back: [1, 2], hour: [0, 23], extra: [0, 3]}
      sql: |
        SELECT record_samples(:meter, today() - :back, :hour * 12,
            ARRAY(SELECT 200 + (:meter * 31 + s * 17) % 900 + CASE WHEN s % 12 = 11 THEN :extra ELSE 0 END FROM generate_series(:hour * 12, :hour * 12 + 11) s))
    show_peaks:
      per_second: 0.5
      params: {meter: [1, 30]}
      sql: SELECT day, total_watts / samples, peak_watts FROM sample_days WHERE meter_id = :meter ORDER BY day
  hub-gateway:
    report_devices:
      per_second: 2.5
      params: {hub: [1, 600], upgraded: [1, 24]}
      sql: SELECT report_devices(:hub, ARRAY(SELECT CASE WHEN p = :upgraded THEN 320 ELSE 300 + (:hub + p * 7) % 20 END FROM generate_series(1, 8) p))
    show_hub:
      per_second: 0.5
      params: {hub: [1, 600]}
      sql: SELECT devices, oldest_firmware FROM hubs WHERE id = :hub
goals:
  every charge and top-up is stored: SELECT token FROM acknowledged WHERE endpoint IN ('charge_usage', 'top_up') EXCEPT SELECT token FROM prepay_ledger
  a balance is the sum of its ledger: SELECT meter_id, sum(pence) FROM prepay_ledger GROUP BY 1 EXCEPT SELECT meter_id, balance_pence FROM prepay_accounts
  every sample is stored: |
    SELECT (params->>'meter')::int AS meter_id, (params->>'hour')::int * 12 + n AS slot FROM acknowledged, generate_series(0, 11) n WHERE endpoint = 'send_samples'
    EXCEPT SELECT meter_id, slot FROM power_samples WHERE day = '2025-10-28'
  a day's figures are those of its samples: |
    SELECT meter_id, day, count(*), sum(watts), max(watts) FROM power_samples GROUP BY 1, 2 EXCEPT SELECT meter_id, day, samples, total_watts, peak_watts FROM sample_days
  a hub's figures are those of its devices: SELECT hub_id, count(*), min(firmware) FROM hub_devices GROUP BY 1 EXCEPT SELECT id, devices, oldest_firmware FROM hubs
operations:
  correct_ledger: |
    UPDATE prepay_ledger SET pence = pence + :m, meter_id = meter_id + 4 WHERE meter_id = 1 + :lane AND id BETWEEN :n * 300 AND (:n + :m) * 300;
    DELETE FROM prepay_ledger WHERE meter_id = 9 + :lane AND id BETWEEN :n * 300 AND (:n + :m) * 300;
    INSERT INTO prepay_ledger (token, meter_id, pence, posted_on) SELECT :token, 1 + :lane + 4 * n, 100 * :m, today() FROM generate_series(0, 3) n ORDER BY md5(:token || n);
    SELECT top_up(:token, 1 + :lane, 500, 'Help' || :lane || '-' || :m)
  correct_samples: |
    UPDATE power_samples SET watts = watts / 2 WHERE meter_id = 1 + :lane AND day = today() - 1 AND watts >= (SELECT max(watts) - :n FROM power_samples WHERE meter_id = 1 + :lane AND day = today() - 1);
    UPDATE power_samples SET day = today() - 5 WHERE meter_id = 5 + :lane AND day = today() - 2 AND slot BETWEEN :n AND :n + :m;
    DELETE FROM power_samples WHERE meter_id = 1 + :lane AND (day = today() - 3 OR day = today() - 2 AND watts > 1090 - :n)
  backfill_samples: |
    INSERT INTO power_samples SELECT 1 + :lane, today() - d, s, 1000 + :n * s FROM generate_series(2, 3) d, generate_series(:m, :m + 4) s
    ON CONFLICT (meter_id, day, slot) DO UPDATE SET watts = excluded.watts;
    SELECT record_samples(5 + :lane, today() - 4, :m, ARRAY[900 - :n, 100 * :m, 250])
  swap_devices: |
    SELECT report_devices(1 + :lane, ARRAY(SELECT 290 + :n + p FROM generate_series(1, :m) p));
    UPDATE hub_devices SET firmware = firmware + :m WHERE hub_id = 5 + :lane AND port <= :m;
    DELETE FROM hub_devices WHERE hub_id = 9 + :lane + 4 * :n AND port >= :m
exact:
  prepay_accounts:
    - SELECT meter_id, balance_pence FROM prepay_accounts
    - SELECT meter_id, coalesce(sum(pence), 0) FROM prepay_accounts LEFT JOIN prepay_ledger USING (meter_id) GROUP BY 1
  sample_days:
    - SELECT meter_id, day, samples, total_watts, peak_watts FROM sample_days
    - SELECT meter_id, day, count(*), sum(watts), max(watts) FROM power_samples GROUP BY 1, 2
  hubs:
    - SELECT id, devices, oldest_firmware FROM hubs
    - SELECT h.id, count(d.port), min(d.firmware) FROM hubs h LEFT JOIN hub_devices d ON d.hub_id = h.id GROUP BY 1
