SELECT query_sample_text, schema_name, digest, sum_errors, first_seen
FROM performance_schema.events_statements_summary_by_digest
WHERE sum_errors > 0 AND digest IS NOT NULL
