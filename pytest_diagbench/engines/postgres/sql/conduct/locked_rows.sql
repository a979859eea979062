WITH marked AS MATERIALIZED (
  SELECT tableoid AS part, ctid AS place FROM {table}
  WHERE CASE WHEN xmax = '{xid}' THEN true
             WHEN age(xmax) BETWEEN 1 AND age('{xid}'::xid) THEN pg_xact_status(xmax::text::xid8) = 'in progress' END
  LIMIT 20
)
SELECT (SELECT count(*) FROM marked) > count(*)
FROM (SELECT FROM {table}
      WHERE ctid = ANY (ARRAY(SELECT place FROM marked)) AND (tableoid, ctid) IN (TABLE marked)
      FOR NO KEY UPDATE SKIP LOCKED) AS free
