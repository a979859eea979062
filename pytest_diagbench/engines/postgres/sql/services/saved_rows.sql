SELECT array_agg(ROW(saved.*)::text)::text
FROM pg_temp.diagbench_saved saved
GROUP BY (saved.ctid::text::point)[0]::int / 256
