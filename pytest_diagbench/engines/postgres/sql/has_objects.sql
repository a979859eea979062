-- Whatever a user makes depends on something, if only on its schema.
SELECT current_database(),
       EXISTS (SELECT FROM pg_depend WHERE objid >= 16384) OR EXISTS (SELECT FROM pg_namespace WHERE oid >= 16384)
    OR EXISTS (SELECT FROM pg_largeobject_metadata) OR EXISTS (SELECT FROM pg_publication)
